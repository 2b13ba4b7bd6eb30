import { type Node, nodeAt, type Origin, scalarNode } from './node.ts';
import { listAt, type Path, stringAt, type Value, valueAt } from './value.ts';

/** How rules point at something. A path may go on into a string that holds YAML, or name a key that is absent. */
export interface Ref {
  readonly root: Node;
  readonly path: Path;
  /** The key is at fault, whatever its value. */
  readonly key?: boolean;
  /** A position within the string that `path` ends at. */
  readonly offset?: number;
}

export function below(ref: Ref, ...steps: Path): Ref {
  return { root: ref.root, path: [...ref.path, ...steps] };
}

/** Points at text that is no value, as where a parser stopped. */
export function pointAt(origin: Origin): Ref {
  return rootOf(scalarNode(null, origin));
}

export function parentOf({ root, path }: Ref): Ref {
  return { root, path: path.slice(0, -1) };
}

export function specOf({ node }: { readonly node: Node }): Ref {
  return { root: node, path: ['spec'] };
}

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

/** The text of the value, or else of its document. */
export function originIn(ref: Ref): Origin {
  return (nodeOf(ref) ?? ref.root).origin;
}

export function fileOf(ref: Ref): string {
  return originIn(ref).source.file;
}
