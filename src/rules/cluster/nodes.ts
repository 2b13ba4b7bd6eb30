import type { ClusterNode } from '../../model/cluster.ts';
import type { Problem } from '../../model/problem.ts';
import type { Ref } from '../../model/ref.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { listAt, mapAt, type Path, stringAt, type Value, valueAt } from '../../model/value.ts';
import { code, counted, listed } from '../../model/wording.ts';
import { FILTERS, hasLabels, nodesFor, satisfies } from '../facts/scheduling.ts';
import { metadataRef } from '../facts/spec.ts';
import {
  amountOf,
  formatAmount,
  podRequest,
  requestOf,
  sourceOf,
  totalRequest,
  type Workload,
  workloadsOf,
} from '../facts/workloads.ts';
import { clusterOf, node } from './examples.ts';

const RESOURCES = ['memory', 'cpu', 'ephemeral-storage'];

const roomOn = ({ allocatable }: ClusterNode, resource: string): number => amountOf(allocatable[resource]) ?? Infinity;
const sourceInPod = ({ object, podPath }: Workload, ...path: Path): Ref | undefined =>
  sourceOf(object, [...podPath, ...path]);

/** The largest request that the repository writes. */
function largestRequest(workload: Workload, resource: string): Ref | undefined {
  return ['containers', 'initContainers']
    .flatMap((list) =>
      listAt(workload.pod, [list]).map((container, index) => ({
        ...requestOf(container, resource),
        within: [list, index],
      })),
    )
    .toSorted((a, b) => b.amount - a.amount)
    .map(({ within, path }) => sourceInPod(workload, ...within, ...path))
    .find(Boolean);
}

interface Misfit {
  readonly at: Ref | undefined;
  readonly reason: string;
  readonly variant: string;
}

/** The first of the scheduler's tests that leaves no node for a pod. */
function misfitOf(workload: Workload, nodes: readonly ClusterNode[]): Misfit | undefined {
  const { pod } = workload;
  let remaining = nodes;
  for (const key of ['nodeSelector', 'affinity', 'tolerations'] as const) {
    const taints = [...new Set(remaining.flatMap((each) => each.taints.map((taint) => code(taint.key))))];
    remaining = remaining.filter((each) => FILTERS[key](pod, each));
    if (remaining.length) continue;
    const reasons = {
      nodeSelector: 'No node has the labels that this selects',
      affinity: 'No node satisfies this required affinity',
      tolerations: `Every node that it could use has a taint which it does not tolerate (${listed(taints.slice(0, 3), 'or')})`,
    };
    return {
      at: sourceInPod(workload, key) ?? sourceInPod(workload, 'nodeSelector'),
      reason: reasons[key],
      variant: key,
    };
  }
  for (const resource of RESOURCES) {
    const [wanted, most] = [podRequest(pod, resource), Math.max(...remaining.map((each) => roomOn(each, resource)))];
    remaining = remaining.filter((each) => roomOn(each, resource) >= wanted);
    if (remaining.length) continue;
    const reason = `Its containers request ${formatAmount(wanted, resource)} together, and the largest node that it may use has ${formatAmount(most, resource)}`;
    return { at: largestRequest(workload, resource), reason, variant: resource };
  }
  return undefined;
}

const requesting = (memory: string): string => `task_resource_requirements:\n  requests:\n    memory: ${memory}`;
const ONE_NODE = clusterOf(node('16Gi'));
const TAINTED = clusterOf(node('16Gi', { spec: { taints: [{ key: 'dedicated', effect: 'NoSchedule' }] } }));

export const podFitsNoNode: Rule = {
  id: 'pod-fits-no-node',
  severity: 'error',
  summary: "No node in the cluster's facts can run one of the pods.",
  explanation:
    "A pod needs one node that has the labels it selects, no taint that it does not tolerate, and room for the sum of its containers' requests. Otherwise it stays Pending. It is a warning on a cluster that `autoscales`.",
  bad: [
    { spec: requesting('32Gi'), files: ONE_NODE },
    { spec: 'node_selector: |\n  pool: automation', files: ONE_NODE },
    { spec: '', files: TAINTED },
  ],
  good: [
    { spec: requesting('4Gi'), files: ONE_NODE },
    { spec: 'node_selector: |\n  pool: apps', files: ONE_NODE },
  ],
  check(subject) {
    const { installation, cluster } = subject;
    const { nodes } = cluster;
    if (!nodes) return [];
    return workloadsOf(subject).flatMap((workload): Problem[] => {
      const misfit = workload.replicas === 0 ? undefined : misfitOf(workload, nodes);
      if (!misfit) return [];
      const { at = metadataRef(installation, 'name'), reason, variant } = misfit;
      const message = `The pod of ${workload.kind} ${code(workload.name)} stays Pending. ${reason}. Change the spec, or update the facts if the cluster has changed.`;
      return [{ at, message, variant, restsOn: [at], severity: cluster.autoscales ? 'warning' : 'error' }];
    });
  },
};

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
