import type { ClusterNode } from '../../model/cluster.ts';
import type { Ref } from '../../model/ref.ts';
import { listAt, type Path } from '../../model/value.ts';
import { code, listed } from '../../model/wording.ts';
import { FILTERS } from '../facts/scheduling.ts';
import { amountOf, formatAmount, podRequest, requestOf, sourceOf, type Workload } from '../facts/workloads.ts';

export const RESOURCES = ['memory', 'cpu', 'ephemeral-storage'];

export const roomOn = ({ allocatable }: ClusterNode, resource: string): number =>
  amountOf(allocatable[resource]) ?? Infinity;

export const sourceInPod = ({ object, podPath }: Workload, ...path: Path): Ref | undefined =>
  sourceOf(object, [...podPath, ...path]);

/** The largest request that the repository writes. */
export function largestRequest(workload: Workload, resource: string): Ref | undefined {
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
export function misfitOf(workload: Workload, nodes: readonly ClusterNode[]): Misfit | undefined {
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
