import type { Problem } from '../../model/problem.ts';
import type { Ref } from '../../model/ref.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { listAt, type Path, stringAt, valueAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { manifestsBeside } from '../facts/estate.ts';
import { metadataRef } from '../facts/spec.ts';
import { sourceOf, type Workload, workloadsOf } from '../facts/workloads.ts';

const ENFORCE = 'pod-security.kubernetes.io/enforce';

/** What a spec can add to a pod that even the baseline level refuses. */
function breachesOf({ object, podPath, pod }: Workload): { at: Ref | undefined; what: string }[] {
  const having = (list: string, path: Path, what: string): ReturnType<typeof breachesOf> =>
    listAt(pod, [list]).flatMap((item, index) =>
      valueAt(item, path) ? [{ at: sourceOf(object, [...podPath, list, index, ...path]), what }] : [],
    );
  return [
    ...having('containers', ['securityContext', 'privileged'], 'a privileged container'),
    ...having('volumes', ['hostPath'], 'a `hostPath` volume'),
  ];
}

function check(subject: Subject): Problem[] {
  const { installation, estate, cluster } = subject;
  const namespace = manifestsBeside(estate, installation, 'Namespace').find(
    ({ name }) => name === installation.resource.namespace,
  );
  const path = ['metadata', 'labels', ENFORCE];
  const level = stringAt(namespace?.node.value, path);
  if (!namespace || (level !== 'baseline' && level !== 'restricted')) return [];
  const workloads = workloadsOf(subject);
  const problems: Problem[] = workloads.flatMap(breachesOf).map(({ at = metadataRef(installation, 'name'), what }) => ({
    at: { ...at, key: true },
    message: `The namespace enforces the ${code(level)} Pod Security level, which refuses a pod with ${what}, so the pod is never created. Remove it, or relax the level.`,
  }));
  const escalates = ({ pod }: Workload): boolean =>
    listAt(pod, ['containers']).some(
      (container) => valueAt(container, ['securityContext', 'allowPrivilegeEscalation']) !== false,
    );
  // OpenShift fills in what the restricted level demands.
  if (level === 'baseline' || cluster.platform === 'openshift' || !workloads.some(escalates)) return problems;
  const message =
    'The `restricted` level demands settings on each container that the operator does not set and the spec cannot reach. Unless a webhook adds them, the pods are refused. Use `baseline`.';
  return [...problems, { at: { root: namespace.node, path }, message, severity: 'warning' }];
}

const enforcing = (level: string): Record<string, string> => ({
  'namespace.yaml': `apiVersion: v1\nkind: Namespace\nmetadata:\n  name: awx\n  labels:\n    ${ENFORCE}: ${level}\n`,
});

export const podSecurityRefuses: Rule = {
  id: 'pod-security-refuses',
  severity: 'error',
  summary: "The namespace's Pod Security level refuses the pods.",
  explanation:
    "`baseline` refuses privileged containers and `hostPath` volumes. `restricted` refuses the operator's pods as they are, because `security_context_settings` reaches only the pod and not its containers; that is a warning, as a webhook may add what is missing.",
  link: 'https://github.com/ansible/awx-operator/issues/1826',
  bad: [
    { spec: 'task_privileged: true', files: enforcing('baseline') },
    { spec: '', files: enforcing('restricted') },
  ],
  good: [{ spec: '', files: enforcing('baseline') }],
  check,
};
