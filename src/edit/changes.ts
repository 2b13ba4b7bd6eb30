import type { Change } from '../model/fix.ts';
import { append } from '../model/groups.ts';
import { type Node, type Origin, type Source, scalarNode } from '../model/node.ts';
import type { Ref } from '../model/ref.ts';
import type { Value } from '../model/value.ts';
import { nested } from '../model/value.ts';
import { parseEmbedded } from '../yaml/parse.ts';
import { resolve } from '../yaml/resolve.ts';
import { depthOf } from '../yaml/source.ts';
import { insertAfter, removeEntry, renameKey } from './entries.ts';
import { replaceValue } from './replace.ts';
import { childrenOf, slotOfKey, slotOfValue } from './slot.ts';
import { type Splice, spliced } from './splice.ts';

function isFromOneSource(node: Node, source: Source): boolean {
  const children = childrenOf({ node, inFlow: false });
  return node.origin.source === source && children.every((child) => isFromOneSource(child.node, source));
}

/** Declines where a build has altered or merged the value, since the text then says something else. */
function replaceNode(node: Node, value: Value): Splice[] | undefined {
  const slot = slotOfValue(node);
  if (!slot || !isFromOneSource(node, node.origin.source)) return undefined;
  const written = slot.node.value;
  const altered =
    typeof written === 'string' && typeof node.value === 'string' && written.trimEnd() !== node.value.trimEnd();
  return altered ? undefined : replaceValue(slot, value);
}

/** A map may be merged from several files. The addition goes beside the problem if it can, else at the map's end. */
function addTo(container: Node, addition: Value, near: Origin): Splice[] | undefined {
  const children = childrenOf({ node: container, inFlow: false });
  if (!children.length) return replaceNode(container, addition);
  if (Array.isArray(addition) !== (container.type === 'list')) return undefined;
  const beside = children.findLast(({ key }) => key?.source === near.source && key.start <= near.start);
  const own = slotOfValue(container);
  const sibling = (beside?.key && slotOfKey(beside.key)) ?? (own && childrenOf(own).at(-1));
  return sibling && insertAfter(sibling, addition);
}

function setAt(at: Ref, value: Value, near: Origin): Splice[] | undefined {
  const { node, missing } = resolve(at);
  if (!missing.length) return replaceNode(node, value);
  const container = node.type === 'scalar' && node.value !== null ? parseEmbedded(node, 'ansible').documents[0] : node;
  return container && addTo(container, nested(missing, value), near);
}

function splicesOf(change: Change, near: Origin): Splice[] | undefined {
  if (change.op === 'splice') return [{ ...change.origin, text: change.text }];
  if (change.op === 'set') return setAt(change.at, change.value, near);
  const { node, key, missing } = resolve(change.at);
  // A generator's `key=value` is no YAML, and its key is written as it is.
  const isPair = key && key.source.text[key.end] === '=';
  if (isPair && change.op === 'rename' && !missing.length) return [{ ...key, text: change.to }];
  const slot = missing.length ? undefined : key ? slotOfKey(key) : slotOfValue(node);
  return slot && (change.op === 'remove' ? removeEntry(slot) : renameKey(slot, change.to));
}

/**
 * Turns changes into splices of files, or undefined if one cannot be made. An edit to text within a string becomes a
 * new value for that string, at any depth. `near` is where the problem is.
 */
export function fileSplices(changes: readonly Change[], near: Origin): Map<Source, Splice[]> | undefined {
  const bySource = new Map<Source, Splice[]>();
  const add = (splices: readonly Splice[] | undefined): boolean => {
    for (const splice of splices ?? []) append(bySource, splice.source, splice);
    return splices !== undefined;
  };
  if (!changes.every((change) => add(splicesOf(change, near)))) return undefined;
  for (;;) {
    const [source, splices] = [...bySource].sort(([a], [b]) => depthOf(b) - depthOf(a))[0] ?? [];
    if (!source?.host || !splices) return bySource;
    bySource.delete(source);
    const { host } = source;
    // A generator makes a string of a whole file, which then needs no quoting.
    if (host.source.text === source.text) add(splices.map((splice) => ({ ...splice, source: host.source })));
    else {
      const text = spliced(source.text, splices);
      if (text === undefined || !add(replaceNode(scalarNode(source.text, host), text))) return undefined;
    }
  }
}
