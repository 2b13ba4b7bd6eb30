import type { Node, Origin } from '../model/node.ts';
import type { Ref } from '../model/ref.ts';
import type { Path } from '../model/value.ts';
import { columnOf, lineEnd } from './lines.ts';
import { parseEmbedded } from './parse.ts';
import { embeddedSource } from './source.ts';

export interface Resolved {
  /** The deepest node on the path that exists. */
  readonly node: Node;
  /** Where its key stands, if it has one. */
  readonly key: Origin | undefined;
  /** The steps that lead nowhere. */
  readonly missing: Path;
  /** The nodes from the root down to `node`, one more than the steps taken. A string stands as the YAML it holds. */
  readonly trail: readonly Node[];
}

/** Follows a path as far as it goes, through strings that hold YAML. */
export function resolve({ root, path }: Ref): Resolved {
  const trail: Node[] = [];
  let node = root;
  let key: Origin | undefined;
  for (const step of path) {
    const holdsText: boolean = node.type === 'scalar' && typeof node.value === 'string';
    const parent: Node | undefined =
      holdsText && node.type === 'scalar' ? parseEmbedded(node, 'ansible').documents[0] : node;
    const entry = parent?.type === 'map' ? parent.entries.get(String(step)) : undefined;
    const child: Node | undefined =
      parent?.type === 'list' && typeof step === 'number' ? parent.items[step] : entry?.node;
    if (!parent || !child) break;
    trail.push(parent);
    [node, key] = [child, entry?.key];
  }
  return { node, key, missing: path.slice(trail.length), trail: [...trail, node] };
}

/** The text to point at: a scalar's value, or the key of anything larger or absent. */
export function originOf(ref: Ref): Origin {
  const { node, key, missing } = resolve(ref);
  const { origin } = node;
  if (ref.offset !== undefined && !missing.length && typeof node.value === 'string') {
    const end = lineEnd(node.value, ref.offset);
    return { source: embeddedSource(node.value, origin), start: Math.min(ref.offset, Math.max(0, end - 1)), end };
  }
  const keyIsBeside = key?.source === origin.source && key.start <= origin.start;
  const oneLine = node.type === 'scalar' && !origin.source.text.slice(origin.start, origin.end).includes('\n');
  if (key && ((ref.key && !missing.length) || (keyIsBeside && !(oneLine && origin.end > origin.start)))) return key;
  return { ...origin, end: Math.min(origin.end, lineEnd(origin.source.text, origin.start)) };
}

/**
 * A value as its author spelled it, such as `24.10` or `yes`. A block keeps its comments and loses its indentation.
 * Undefined if the path does not exist.
 */
export function spellingOf(ref: Ref): string | undefined {
  const { node, missing } = resolve(ref);
  if (missing.length) return undefined;
  const { source, start, end } = node.origin;
  const column = columnOf(source.text, start);
  return source.text
    .slice(start, end)
    .trimEnd()
    .replace(new RegExp(`\n {0,${column}}`, 'g'), '\n');
}
