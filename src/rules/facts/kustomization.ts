import type { OperatorInstall } from '../../model/build.ts';
import type { Node } from '../../model/node.ts';
import type { Change } from '../../model/problem.ts';
import { listAt, type Value, valueAt } from '../../model/value.ts';

/** The kustomization that brings in the operator, as a remote base or as a chart. */
export function kustomizationOf({ at }: OperatorInstall): Node | undefined {
  const lists = (key: string): boolean => at.path[0] === key && valueAt(at.root.value, [key]) !== undefined;
  return ['resources', 'bases', 'helmCharts'].some(lists) ? at.root : undefined;
}

export function appendToKustomization(install: OperatorInstall, key: string, item: Value): Change[] {
  const root = kustomizationOf(install);
  if (!root) return [];
  const { length } = listAt(root.value, [key]);
  return [
    length
      ? { op: 'set', at: { root, path: [key, length] }, value: item }
      : { op: 'set', at: { root, path: [key] }, value: [item] },
  ];
}
