import { isList, isMap, type Path, type Scalar, type Value, type ValueMap } from './value.ts';

/** A text that values are read from: a file, or a string inside another source. */
export interface Source {
  readonly file: string;
  /** Always without a byte order mark and with `\n` line ends. */
  readonly text: string;
  /** The scalar that holds this text, when it is not a whole file. */
  readonly host?: Origin;
  /** Everything read from this text is a credential, as with a Secret generator's file. */
  readonly confidential?: boolean;
}

/** Offsets into `source.text`; `end` is exclusive. */
export interface Origin {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

/** A value that remembers where each of its parts was written. Nodes are immutable, so builds share them freely. */
export type Node = ScalarNode | ListNode | MapNode;

export interface ScalarNode {
  readonly type: 'scalar';
  readonly value: Scalar;
  readonly origin: Origin;
}

export interface ListNode {
  readonly type: 'list';
  readonly value: readonly Value[];
  readonly items: readonly Node[];
  readonly origin: Origin;
}

export interface MapNode {
  readonly type: 'map';
  readonly value: ValueMap;
  readonly entries: ReadonlyMap<string, Entry>;
  readonly origin: Origin;
}

export interface Entry {
  readonly key: Origin;
  readonly node: Node;
}

export function scalarNode(value: Scalar, origin: Origin): ScalarNode {
  return { type: 'scalar', value, origin };
}

export function listNode(items: readonly Node[], origin: Origin): ListNode {
  return { type: 'list', value: items.map((item) => item.value), items, origin };
}

export function mapNode(entries: ReadonlyMap<string, Entry>, origin: Origin): MapNode {
  const value: Record<string, Value> = {};
  entries.forEach(({ node }, key) => {
    // Assigning this one key would replace the prototype.
    if (key === '__proto__') Object.defineProperty(value, key, { value: node.value, enumerable: true });
    else value[key] = node.value;
  });
  return { type: 'map', value, entries, origin };
}

/** Wraps a value that a tool generates. Every part of it is blamed on `origin`. */
export function generatedNode(value: Value, origin: Origin): Node {
  if (isList(value)) {
    return listNode(
      value.map((item) => generatedNode(item, origin)),
      origin,
    );
  }
  if (!isMap(value)) return scalarNode(value, origin);
  const entries = new Map<string, Entry>();
  for (const [key, item] of Object.entries(value)) {
    if (item !== undefined) entries.set(key, { key: origin, node: generatedNode(item, origin) });
  }
  return mapNode(entries, origin);
}

/** A list's items by index, or a map's values by key. */
export function partsOf(node: Node | undefined): [step: string | number, node: Node][] {
  if (node?.type === 'list') return [...node.items.entries()];
  return node?.type === 'map' ? Array.from(node.entries, ([key, entry]) => [key, entry.node]) : [];
}

export function nodeAt(root: Node | undefined, path: Path): Node | undefined {
  let node = root;
  for (let depth = 0; node && depth < path.length; depth += 1) {
    const step = path[depth];
    if (node.type === 'map') node = node.entries.get(String(step))?.node;
    else node = node.type === 'list' && typeof step === 'number' ? node.items[step] : undefined;
  }
  return node;
}

/** A copy of `root` with `node` at `path`, or without that path if `node` is undefined. Missing maps are created. */
export function withNode(root: Node | undefined, path: Path, node: Node | undefined, key?: Origin): Node | undefined {
  const [step, ...rest] = path;
  if (step === undefined) return node;
  if (root?.type === 'list' && typeof step === 'number') {
    const item = withNode(root.items[step], rest, node, key);
    return listNode(item ? root.items.toSpliced(step, 1, item) : root.items.toSpliced(step, 1), root.origin);
  }
  const map = root?.type === 'map' ? root : node && mapNode(new Map(), node.origin);
  if (!map) return root;
  const entries = new Map(map.entries);
  const old = entries.get(String(step));
  const child = withNode(old?.node, rest, node, key);
  if (!child) entries.delete(String(step));
  else entries.set(String(step), { key: rest.length && old ? old.key : (key ?? child.origin), node: child });
  return mapNode(entries, map.origin);
}
