import type { ClusterNode, Taint } from '../../model/cluster.ts';
import { isList, listAt, mapAt, stringAt, type Value, type ValueMap, valueAt } from '../../model/value.ts';

/** One requirement of a label selector or a node selector term. */
export function satisfies(labels: ValueMap, requirement: Value): boolean {
  const label = stringAt(labels, [stringAt(requirement, ['key']) ?? '']);
  const values = listAt(requirement, ['values']).map(String);
  switch (stringAt(requirement, ['operator'])) {
    case 'In':
      return label !== undefined && values.includes(label);
    case 'NotIn':
      return label === undefined || !values.includes(label);
    case 'Exists':
      return label !== undefined;
    case 'DoesNotExist':
      return label === undefined;
    case 'Gt':
      return Number(label) > Number(values[0]);
    case 'Lt':
      return Number(label) < Number(values[0]);
    default:
      return true;
  }
}

export function hasLabels(labels: ValueMap, wanted: ValueMap): boolean {
  return Object.entries(wanted).every(([key, value]) => stringAt(labels, [key]) === String(value ?? ''));
}

function tolerates(toleration: Value, { key, value = '', effect }: Taint): boolean {
  const field = (name: string): string => String(valueAt(toleration, [name]) ?? '');
  const agrees = (name: string, actual: string): boolean => !field(name) || field(name) === actual;
  return agrees('effect', effect) && agrees('key', key) && (field('operator') === 'Exists' || field('value') === value);
}

const NODE_AFFINITY = [
  'affinity',
  'nodeAffinity',
  'requiredDuringSchedulingIgnoredDuringExecution',
  'nodeSelectorTerms',
];

/** The scheduler's filters, by the part of the pod that each reads. A node whose labels are unknown passes. */
export const FILTERS = {
  nodeSelector: (pod: ValueMap, { labels }: ClusterNode): boolean =>
    !labels || hasLabels(labels, mapAt(pod, ['nodeSelector'])),
  affinity: (pod: ValueMap, { labels }: ClusterNode): boolean => {
    const terms = valueAt(pod, NODE_AFFINITY);
    if (!labels || !isList(terms) || !terms.length) return true;
    return terms.some((term) =>
      listAt(term, ['matchExpressions']).every((requirement) => satisfies(labels, requirement)),
    );
  },
  tolerations: (pod: ValueMap, { taints }: ClusterNode): boolean =>
    taints.every(
      (taint) =>
        taint.effect === 'PreferNoSchedule' || listAt(pod, ['tolerations']).some((each) => tolerates(each, taint)),
    ),
} as const;

export function nodesFor(pod: ValueMap, nodes: readonly ClusterNode[]): ClusterNode[] {
  return nodes.filter((node) => Object.values(FILTERS).every((admits) => admits(pod, node)));
}
