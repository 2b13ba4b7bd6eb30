import type { Value } from '../model/value.ts';
import { formatBlock, formatFlow, formatScalar, indented } from '../yaml/format.ts';
import { columnOf, lineEnd, lineStart } from '../yaml/lines.ts';
import { childrenOf, endOf, type Slot, startOf } from './slot.ts';
import type { Splice } from './splice.ts';

/** Where an entry begins: at its key, or at a list item's dash. */
function entryStart(slot: Slot): number {
  const { text } = slot.node.origin.source;
  return slot.key || slot.inFlow ? startOf(slot) : text.lastIndexOf('-', startOf(slot) - 1);
}

/** Adds the entries of a map, or the items of a list, after `sibling` and in its style. */
export function insertAfter(sibling: Slot, addition: Value): Splice[] {
  const { source } = sibling.node.origin;
  const end = endOf(sibling);
  if (sibling.inFlow) return [{ source, start: end, end, text: `, ${formatFlow(addition).slice(1, -1)}` }];
  const at = lineEnd(source.text, end);
  const lines = indented(formatBlock(addition).trimEnd(), columnOf(source.text, entryStart(sibling)));
  // A block string that comes to end the file would lose its final newline without this one.
  const closing = at === source.text.length && /\|$/m.test(lines) ? '\n' : '';
  return [{ source, start: at, end: at, text: `\n${lines}${closing}` }];
}

export function removeEntry(slot: Slot): Splice[] | undefined {
  if (!slot.parent) return undefined;
  const { source } = slot.parent.origin;
  const { text } = source;
  const siblings = childrenOf({ node: slot.parent, inFlow: slot.inFlow });
  const index = siblings.findIndex((sibling) => startOf(sibling) === startOf(slot));
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  const [start, end] = [entryStart(slot), endOf(slot)];
  const cut = (from: number, to: number, rest = ''): Splice[] => [{ source, start: from, end: to, text: rest }];
  const startsLine = !text.slice(lineStart(text, start), start).trim();
  if (startsLine && !slot.inFlow) {
    const after = lineEnd(text, end);
    return cut(lineStart(text, start), Math.min(after + 1, text.length));
  }
  if (next) return cut(start, entryStart(next));
  return previous ? cut(endOf(previous), end) : cut(start, end, slot.inFlow ? '' : slot.key ? '{}' : '[]');
}

export function renameKey({ key, inFlow }: Slot, name: string): Splice[] | undefined {
  return key && [{ ...key, text: formatScalar(name, /^["']/.exec(key.source.text.charAt(key.start))?.[0], inFlow) }];
}
