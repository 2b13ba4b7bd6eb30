import type { ClusterNode } from '../../model/cluster.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { listAt, mapAt, stringAt, type Value, valueAt } from '../../model/value.ts';
import { code, counted } from '../../model/wording.ts';
import { ONE_NODE, requesting } from '../examples/cluster.ts';
import { hasLabels, nodesFor, satisfies } from '../facts/scheduling.ts';
import { metadataRef } from '../facts/spec.ts';
import { formatAmount, sourceOf, totalRequest, type Workload, workloadsOf } from '../facts/workloads.ts';
import { largestRequest, misfitOf, RESOURCES, roomOn, sourceInPod } from './fit.ts';

const APART = ['affinity', 'podAntiAffinity', 'requiredDuringSchedulingIgnoredDuringExecution'];

function selectsOwnPods({ object, podPath }: Workload, term: Value): boolean {
  const labels = mapAt(object.value, [...podPath.slice(0, -1), 'metadata', 'labels']);
  return (
    valueAt(term, ['labelSelector']) !== undefined &&
    hasLabels(labels, mapAt(term, ['labelSelector', 'matchLabels'])) &&
    listAt(term, ['labelSelector', 'matchExpressions']).every((requirement) => satisfies(labels, requirement))
  );
}

/** How many nodes or zones there are. Undefined if the facts cannot tell. */
function domainsOf(nodes: readonly ClusterNode[], key: string): number | undefined {
  if (key === 'kubernetes.io/hostname') return nodes.length;
  const values = nodes.map(({ labels }) => labels?.[key]);
  return values.includes(undefined) ? undefined : new Set(values).size;
}

function spreadProblems(workload: Workload, nodes: readonly ClusterNode[]): Problem[] {
  const { replicas = 1, pod } = workload;
  return listAt(pod, APART).flatMap((term, index) => {
    const key = stringAt(term, ['topologyKey']) ?? '';
    const domains = selectsOwnPods(workload, term) ? domainsOf(nodesFor(pod, nodes), key) : undefined;
    const at = sourceOf(workload.object, ['spec', 'replicas']) ?? sourceInPod(workload, ...APART, index);
    if (!domains || replicas <= domains || !at) return [];
    const message = `Each of the ${replicas} pods of ${code(workload.name)} must have a ${code(key)} of its own, and the nodes that they may use have ${domains}. The rest stay Pending. Lower the replicas, or make the anti-affinity preferred.`;
    return [{ at, message }];
  });
}

function capacityProblems(
  { installation }: Subject,
  workloads: readonly Workload[],
  nodes: readonly ClusterNode[],
): Problem[] {
  const usable = [...new Set(workloads.flatMap(({ pod }) => nodesFor(pod, nodes)))];
  return RESOURCES.flatMap((resource) => {
    const shareOf = (workload: Workload): number => totalRequest([workload], resource);
    const wanted = totalRequest(workloads, resource);
    const room = usable.reduce((sum, each) => sum + roomOn(each, resource), 0);
    const [largest] = workloads.toSorted((a, b) => shareOf(b) - shareOf(a));
    if (!largest || wanted <= room) return [];
    const at =
      largestRequest(largest, resource) ??
      sourceOf(largest.object, ['spec', 'replicas']) ??
      metadataRef(installation, 'name');
    const message = `All pods together request ${formatAmount(wanted, resource)}, and they have ${counted(usable.length, 'node')} with ${formatAmount(room, resource)} in all. Some stay Pending. Lower the requests or the replicas.`;
    return [{ at, message, variant: resource }];
  });
}

const apart = (replicas: number): string => `web_replicas: ${replicas}
web_affinity:
  podAntiAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels: {app.kubernetes.io/name: awx-web}`;

export const tooFewNodes: Rule = {
  id: 'too-few-nodes',
  severity: 'warning',
  summary: "The cluster's nodes cannot hold all the replicas.",
  explanation:
    'Each pod fits, but required anti-affinity asks for more nodes or zones than there are, or all pods together request more than the nodes have. Other workloads are not counted, so the real room is smaller.',
  bad: [
    { spec: apart(2), files: ONE_NODE },
    { spec: `task_replicas: 3\n${requesting('8Gi')}`, files: ONE_NODE },
  ],
  good: [{ spec: apart(1), files: ONE_NODE }],
  check(subject) {
    const { nodes, autoscales } = subject.cluster;
    if (!nodes || autoscales) return [];
    const workloads = workloadsOf(subject).filter((workload) => workload.lasting && !misfitOf(workload, nodes));
    return [
      ...workloads.flatMap((workload) => spreadProblems(workload, nodes)),
      ...capacityProblems(subject, workloads, nodes),
    ];
  },
};
