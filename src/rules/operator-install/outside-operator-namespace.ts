import { CONTAINERS } from '../../kubernetes/pod/location.ts';
import type { OperatorInstall } from '../../model/build.ts';
import type { Rule } from '../../model/rule.ts';
import { listAt, stringAt, valueAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { PINNED_IMAGE } from '../examples/parts.ts';
import { resourceText } from '../examples/repository.ts';
import { indexBy } from '../facts/estate.ts';
import { metadataRef } from '../facts/spec.ts';

function watchesOnlyItself({ deployment }: OperatorInstall): boolean {
  return listAt(deployment?.node.value, CONTAINERS)
    .flatMap((container) => listAt(container, ['env']))
    .some(
      (variable) => stringAt(variable, ['name']) === 'WATCH_NAMESPACE' && valueAt(variable, ['valueFrom', 'fieldRef']),
    );
}

/** Operators by the namespace that they watch. An empty one stands for any that the repository does not pin down. */
const watching = indexBy<OperatorInstall>(({ builds }) =>
  builds
    .flatMap(({ operators }) => operators)
    .map((install) => [`${install.operator} ${(watchesOnlyItself(install) && install.namespace) || ''}`, install]),
);

const ELSEWHERE = {
  'kustomization.yaml': `resources:\n  - github.com/ansible/awx-operator/config/default?ref=2.19.1\n  - tower.yaml\n${PINNED_IMAGE}\n`,
};

const inNamespace = (namespace: string): Record<string, string> => ({
  ...ELSEWHERE,
  'tower.yaml': resourceText('AWX', 'tower', '').replace('name: tower', `name: tower\n  namespace: ${namespace}`),
});

export const outsideOperatorNamespace: Rule = {
  id: 'outside-operator-namespace',
  severity: 'warning',
  summary: 'No operator in the repository watches the namespace of this resource.',
  explanation:
    'Since AWX operator 0.14.0, and in every EDA operator, an operator acts only on its own namespace. A resource anywhere else is accepted and then nothing happens.',
  link: 'https://github.com/ansible/awx-operator/issues/943',
  bad: [{ files: inNamespace('automation') }],
  good: [{ files: inNamespace('awx') }],
  check({ installation, estate }) {
    const { operator, resource, build } = installation;
    const beside = build.operators.find((install) => install.operator === operator && install.namespace);
    if (!beside || !resource.namespace || beside.namespace === resource.namespace) return [];
    if ([resource.namespace, ''].some((namespace) => watching(estate, `${operator} ${namespace}`).length)) return [];
    const message = `The operator runs in ${code(beside.namespace)} and watches only that namespace, so nothing acts on this ${resource.kind} in ${code(resource.namespace)}. Put both in one namespace.`;
    return [{ at: metadataRef(installation, 'namespace'), message }];
  },
};
