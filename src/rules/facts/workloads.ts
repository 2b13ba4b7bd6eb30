import { podSpecPath } from '../../kubernetes/pod/location.ts';
import { parseQuantity, QUANTITY_UNIT } from '../../kubernetes/quantity.ts';
import type { Ref } from '../../model/ref.ts';
import type { RenderedObject } from '../../model/rendering.ts';
import type { Evaluation } from '../../model/rule.ts';
import {
  listAt,
  mapAt,
  type Path,
  startsWith,
  stringAt,
  type Value,
  type ValueMap,
  valueAt,
} from '../../model/value.ts';
import { resolve } from '../../yaml/resolve.ts';
import { writtenSource } from '../objects/trace.ts';

/** A rendered object that runs pods. */
export interface Workload {
  readonly object: RenderedObject;
  readonly kind: string;
  readonly name: string;
  /** Absent when the operator leaves the number to something else. */
  readonly replicas: number | undefined;
  /** It keeps its pods running, as a Job does not. */
  readonly lasting: boolean;
  readonly podPath: Path;
  readonly pod: ValueMap;
}

export function workloadsOf({ rendering }: Evaluation): Workload[] {
  return (rendering?.objects ?? []).flatMap((object) => {
    const podPath = podSpecPath(object.value);
    if (!podPath) return [];
    const kind = String(object.value.kind);
    const replicas = valueAt(object.value, ['spec', 'replicas']);
    return {
      object,
      kind,
      name: stringAt(object.value, ['metadata', 'name']) ?? '',
      replicas: typeof replicas === 'number' ? replicas : undefined,
      lasting: !kind.endsWith('Job'),
      podPath,
      pod: mapAt(object.value, podPath),
    };
  });
}

/** The repository's value at a path of a rendered object, or else one within it. Never a key that is absent. */
export function sourceOf(object: RenderedObject, path: Path): Ref | undefined {
  const within = object.links.filter((link) => startsWith(link.path, path)).map(({ from }) => from);
  return [writtenSource(object, path), ...within].find((ref) => ref && !resolve(ref).missing.length);
}

export function containersOf({ pod }: Workload): Value[] {
  return [...listAt(pod, ['containers']), ...listAt(pod, ['initContainers'])];
}

/** A quantity in cores or bytes. */
export function amountOf(quantity: Value | undefined): number | undefined {
  const billionths = parseQuantity(quantity);
  return billionths === undefined ? undefined : Number(billionths) / Number(QUANTITY_UNIT);
}

/** What one container requests. Kubernetes takes the limit where there is no request. */
export function requestOf(container: Value, resource: string): { amount: number; path: Path } {
  const section = valueAt(container, ['resources', 'requests', resource]) === undefined ? 'limits' : 'requests';
  const path = ['resources', section, resource];
  return { amount: amountOf(valueAt(container, path)) ?? 0, path };
}

/** What the scheduler sets aside for a pod. Init containers run one at a time, before the others. */
export function podRequest(pod: ValueMap, resource: string): number {
  const amounts = (list: string): number[] =>
    listAt(pod, [list]).map((container) => requestOf(container, resource).amount);
  return Math.max(
    amounts('containers').reduce((sum, amount) => sum + amount, 0),
    ...amounts('initContainers'),
  );
}

/** What all replicas of these workloads request. */
export function totalRequest(workloads: readonly Workload[], resource: string): number {
  return workloads.reduce((sum, { pod, replicas = 1 }) => sum + podRequest(pod, resource) * replicas, 0);
}

/** For example "1.5 CPU" or "640 MiB of memory". */
export function formatAmount(amount: number, resource: string): string {
  const rounded = (number: number): number => Number(number.toFixed(2));
  if (resource === 'cpu') return `${rounded(amount)} CPU`;
  const size = amount >= 2 ** 30 ? `${rounded(amount / 2 ** 30)} GiB` : `${rounded(amount / 2 ** 20)} MiB`;
  return `${size} of ${resource.replace('-', ' ')}`;
}
