import {
  type Entry,
  listNode,
  type MapNode,
  mapNode,
  type Node,
  type Origin,
  type ScalarNode,
  withNode,
} from '../model/node.ts';
import type { Path } from '../model/value.ts';

/** `withNode` for a path that is not empty, which leaves a map a map. */
export function withField(root: MapNode, path: Path, node: Node | undefined, key?: Origin): MapNode {
  return withNode(root, path, node, key) as MapNode;
}

/** `target` with the entries of `added` laid over its own. Whatever is not a map counts as empty. */
export function withEntries(target: Node | undefined, added: MapNode): MapNode {
  return target?.type === 'map' ? mapNode(new Map([...target.entries, ...added.entries]), target.origin) : added;
}

/** Replaces scalars at any depth. Whatever holds no changed scalar is kept as the same node. */
export function mapScalars(node: Node, change: (scalar: ScalarNode) => Node): Node {
  if (node.type === 'scalar') return change(node);
  if (node.type === 'list') {
    const items = node.items.map((item) => mapScalars(item, change));
    return items.every((item, index) => item === node.items[index]) ? node : listNode(items, node.origin);
  }
  let entries: Map<string, Entry> | undefined;
  for (const [name, entry] of node.entries) {
    const child = mapScalars(entry.node, change);
    if (child === entry.node) continue;
    entries ??= new Map(node.entries);
    entries.set(name, { key: entry.key, node: child });
  }
  return entries ? mapNode(entries, node.origin) : node;
}
