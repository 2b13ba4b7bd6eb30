import type { ValueMap } from '../../model/value.ts';
import { formatBlock } from '../../yaml/format.ts';
import { configured } from './parts.ts';

/** The files of an example whose cluster has these objects. They are written only when an example is read. */
export function clusterOf(...items: readonly ValueMap[]): Record<string, string> {
  return {
    ...configured('clusters:\n  - facts: cluster/facts.yaml'),
    get 'cluster/facts.yaml'() {
      return formatBlock({ items });
    },
  };
}

export function node(memory: string, more: ValueMap = {}): ValueMap {
  return { kind: 'Node', metadata: { labels: { pool: 'apps' } }, status: { allocatable: { memory } }, ...more };
}

export const requesting = (memory: string): string => `task_resource_requirements:\n  requests:\n    memory: ${memory}`;

export const ONE_NODE = clusterOf(node('16Gi'));
