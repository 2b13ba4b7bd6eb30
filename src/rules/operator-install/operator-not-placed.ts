import { POD_SPEC } from '../../kubernetes/pod/location.ts';
import { validateObject } from '../../kubernetes/validate.ts';
import type { OperatorInstall } from '../../model/build.ts';
import type { ClusterNode } from '../../model/cluster.ts';
import type { Change, Fix } from '../../model/fix.ts';
import { setTo } from '../../model/fix.ts';
import { isApplication } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import { PROJECTS } from '../../model/projects.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { mapAt, stringAt, type Value, type ValueMap, valueAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { formatBlock } from '../../yaml/format.ts';
import { parseEmbedded } from '../../yaml/parse.ts';
import { resolve } from '../../yaml/resolve.ts';
import { PINNED_IMAGE, withKustomization } from '../examples/parts.ts';
import { appendToKustomization } from '../facts/kustomization.ts';
import { FILTERS, nodesFor } from '../facts/scheduling.ts';
import { isUnusable, runs, specRef, written } from '../facts/spec.ts';

const PLACEMENTS = [
  { field: 'node_selector', key: 'nodeSelector', risk: 'may land on any node, even one of another architecture' },
  { field: 'tolerations', key: 'tolerations', risk: 'stays Pending if every node is tainted' },
] as const;

/** A kustomize patch, a Flux post-renderer or a chart value that gives the operator's pod the same setting. */
function placingChanges(install: OperatorInstall, key: string, value: Value): Change[] {
  const { root, path } = install.at;
  const patch = {
    target: {
      kind: 'Deployment',
      name: `${PROJECTS[install.operator]}-controller-manager`,
    },
    patch: formatBlock([{ op: 'add', path: `/${POD_SPEC.join('/')}/${key}`, value }]),
  };
  const set = (steps: readonly (string | number)[], to: Value): Change[] => [setTo({ root, path: steps }, to)];
  if (install.via === 'manifest') return set([...POD_SPEC, key], value);
  const kind = stringAt(root.value, ['kind']);
  const chartValue = install.chart?.version.text.startsWith('3.') && ['operator-controller', ...POD_SPEC, key];
  if (kind === 'HelmRelease' && chartValue) return set(['spec', 'values', ...chartValue], value);
  if (kind !== 'Application') return appendToKustomization(install, 'patches', patch);
  const helm = [...path.slice(0, path[1] === 'sources' ? 3 : 2), 'helm'];
  return chartValue
    ? set([...helm, valueAt(root.value, [...helm, 'values']) ? 'values' : 'valuesObject', ...chartValue], value)
    : [];
}

function unplaced({ installation, cluster }: Subject, install: OperatorInstall, pod: ValueMap): Problem[] {
  const isStranded = cluster.nodes !== undefined && !cluster.autoscales && !nodesFor(pod, cluster.nodes).length;
  return PLACEMENTS.flatMap(({ field, key, risk }): Problem[] => {
    const path = installation.operator === 'awx' ? [field] : ['api', field];
    if (!written(installation, ...path) || pod[key] || (key === 'nodeSelector' && pod.affinity)) return [];
    const at = specRef(installation, ...path);
    const value = (): Value => {
      const { node } = resolve(at);
      return (node.type === 'scalar' ? parseEmbedded(node, 'ansible').documents[0] : node)?.value ?? null;
    };
    // With facts, it is known whether the operator's pod needs the setting.
    const isOutside = (node: ClusterNode): boolean =>
      !node.labels || !FILTERS.nodeSelector({ nodeSelector: value() }, node);
    if (cluster.nodes && !(key === 'tolerations' ? isStranded : cluster.nodes.some(isOutside))) return [];
    const fixes = (): Fix[] => {
      // The operator's Deployment is not validated, so a mistake in the value must not be copied to it.
      const isSound = !validateObject({
        apiVersion: 'apps/v1',
        kind: 'Deployment',
        spec: { template: { spec: { [key]: value() } } },
      }).some(({ path }) => path.includes(key));
      const changes = isSound && value() ? placingChanges(install, key, value()) : [];
      return changes.length ? [{ title: `Give the operator's pod the same ${key}`, changes }] : [];
    };
    const certain = key === 'tolerations' && isStranded;
    const how = install.chart
      ? 'with `operator-controller` in the values of chart 3.x, or with a post-renderer'
      : 'with a patch';
    const message = `${code(field)} places the ${installation.resource.kind} pods but not the operator's own pod, which ${certain ? 'no node of this cluster accepts' : risk}. Set \`${key}\` on the operator's Deployment too, ${how}.`;
    return [{ at: { ...at, key: true }, message, fixes, severity: certain ? 'error' : 'warning' }];
  });
}

const SELECTOR = 'node_selector: |\n  kubernetes.io/arch: amd64';

const PATCH = `patches:
  - target: {kind: Deployment, name: awx-operator-controller-manager}
    patch: |
      - op: add
        path: /spec/template/spec/nodeSelector
        value: {kubernetes.io/arch: amd64}`;

export const operatorNotPlaced: Rule = {
  id: 'operator-not-placed',
  severity: 'error',
  summary: "`node_selector` or `tolerations` does not reach the operator's own pod.",
  explanation:
    "These fields place the pods that the operator creates. Its own Deployment comes from a base or a chart, and needs a patch or a chart value. It is an error only where the cluster's facts show that no node accepts the operator.",
  link: 'https://github.com/ansible/awx-operator/issues/1237',
  bad: [{ spec: SELECTOR }, { spec: 'tolerations: |\n  - {key: dedicated, operator: Exists}' }],
  good: [withKustomization(`${PINNED_IMAGE}\n${PATCH}`, SELECTOR)],
  check(subject) {
    const { installation } = subject;
    const install = installation.operatorInstall;
    // Before `main`, EDA cannot render these fields at all.
    if (!install?.deployment || !isApplication(installation) || runs(installation, 'eda', { before: 'main' }))
      return [];
    return unplaced(subject, install, mapAt(install.deployment.node.value, POD_SPEC)).filter(
      ({ at }) => !isUnusable(subject, at),
    );
  },
};
