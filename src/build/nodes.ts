import {
  below,
  type Entry,
  listNode,
  type MapNode,
  mapNode,
  type Node,
  nodeAt,
  type Origin,
  type Ref,
  type ScalarNode,
  withNode,
} from '../model/node.ts';
import { listAt, type Path, stringAt, type Value, valueAt } from '../model/value.ts';

export function rootOf(node: Node): Ref {
  return { root: node, path: [] };
}

export function nodeOf(ref: Ref, ...steps: Path): Node | undefined {
  return nodeAt(nodeAt(ref.root, ref.path), steps);
}

export function valueIn(ref: Ref, ...steps: Path): Value | undefined {
  return valueAt(valueAt(ref.root.value, ref.path), steps);
}

/** A string that is present and not empty. The tools treat an empty option as one that is not set. */
export function textIn(ref: Ref, ...steps: Path): string | undefined {
  return stringAt(valueAt(ref.root.value, ref.path), steps) || undefined;
}

export function itemsIn(ref: Ref, ...steps: Path): Ref[] {
  return listAt(valueAt(ref.root.value, ref.path), steps).map((_, index) => below(ref, ...steps, index));
}

export function fileOf(ref: Ref): string {
  return (nodeOf(ref) ?? ref.root).origin.source.file;
}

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
