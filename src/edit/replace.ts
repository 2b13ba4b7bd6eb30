import { isList, isMap, type Value } from '../model/value.ts';
import { formatBlock, formatFlow, formatScalar, indented } from '../yaml/format.ts';
import { columnOf, lineEnd, lineStart } from '../yaml/lines.ts';
import { endOf, isBlockScalar, isFlow, type Slot, startOf } from './slot.ts';
import type { Splice } from './splice.ts';

/** A new value as `head`, which follows the colon, and `body`, the unindented lines below. */
interface Spelling {
  readonly head: string;
  readonly body?: string;
}

function spell(slot: Slot, value: Value): Spelling {
  const { node, inFlow } = slot;
  const { source, start } = node.origin;
  if (isList(value) || isMap(value)) {
    const staysFlow =
      inFlow || !Object.keys(value).length || (isFlow(node) && Object.keys(node.value ?? {}).length > 0);
    return staysFlow ? { head: formatFlow(value) } : { head: '', body: formatBlock(value).trimEnd() };
  }
  const wasLiteral = isBlockScalar(node) && source.text[start] === '|';
  const fitsBlock = typeof value === 'string' && /^\S/.test(value) && !/\n\n$|[^\P{Cc}\n\t]/u.test(value);
  if (inFlow || !fitsBlock || !(wasLiteral || value.includes('\n'))) {
    return { head: formatScalar(value, /^["']/.exec(source.text.charAt(start))?.[0], inFlow) };
  }
  const ending = value.endsWith('\n');
  const keepsHeader = wasLiteral && String(node.value).endsWith('\n') === ending;
  const header = /^\|[-+]?/.exec(source.text.slice(start, start + 2))?.[0];
  return { head: (keepsHeader && header) || (ending ? '|' : '|-'), body: value.replace(/\n$/, '') };
}

const commentsIn = (text: string): string[] => text.match(/(?<=^|\s)#.*/gm) ?? [];

/** Where the lines of a block value begin, and how far they are indented. */
function bodyOf(slot: Slot): { start: number; column: number } {
  const { source, start } = slot.node.origin;
  const below = lineEnd(source.text, start) + 1;
  const first = isBlockScalar(slot.node) ? below + Math.max(0, source.text.slice(below).search(/\S/)) : start;
  return {
    start: isBlockScalar(slot.node) ? below : lineStart(source.text, first),
    column: columnOf(source.text, first),
  };
}

/** Puts `value` in a slot. It keeps the quoting, indentation and comments, and declines if it would drop a comment. */
export function replaceValue(slot: Slot, value: Value): Splice[] | undefined {
  const { node, key } = slot;
  const { source, start } = node.origin;
  const { text } = source;
  const end = endOf(slot);
  const { head, body } = spell(slot, value);
  const dropped = node.type === 'scalar' ? [] : commentsIn(text.slice(start, lineEnd(text, end)).replace(/\n?.*$/, ''));
  if (dropped.some((comment) => !body?.includes(comment))) return undefined;

  const splice = (from: number, to: number, replacement: string): Splice => ({
    source,
    start: from,
    end: to,
    text: replacement,
  });
  const holder = key ? key.start : Math.max(0, text.lastIndexOf('-', start - 1));
  const deeper = slot.parent ? columnOf(text, holder) + 2 : 0;
  const isBlockCollection = node.type !== 'scalar' && !isFlow(node);
  const gap = start === end && text[start - 1] !== ' ' ? ' ' : '';

  if (!key && !head && body !== undefined) {
    return [splice(start, end, gap + indented(body, columnOf(text, start) + gap.length).trimStart())];
  }
  const colon = key && text.indexOf(':', key.end) + 1;
  const isBlock = isBlockScalar(node) ? lineEnd(text, start) < end : Boolean(colon) && isBlockCollection;
  if (!isBlock && body === undefined) return [splice(start, end, gap + head + (text[end] === '#' ? ' ' : ''))];

  const headEnd = isBlockScalar(node) ? start + (/^\S+/.exec(text.slice(start, start + 4))?.[0].length ?? 1) : end;
  const headStart = head || !colon ? start : Math.max(colon, text.slice(0, start).trimEnd().length);
  const headSplice =
    colon && isBlockCollection
      ? splice(colon, colon, head && ` ${head}`)
      : splice(headStart, headEnd, head && gap + head);
  // A block that ends the file keeps its final newline only if the file has one.
  const closing = typeof value === 'string' && value.endsWith('\n') && lineEnd(text, end) === text.length ? '\n' : '';
  if (!isBlock) {
    const below = lineEnd(text, end);
    return [headSplice, splice(below, below, `\n${indented(body ?? '', deeper)}${closing}`)];
  }
  const old = bodyOf(slot);
  if (body === undefined) return [headSplice, splice(old.start - 1, end, '')];
  const column = old.column > columnOf(text, key ? startOf(slot) : holder) ? old.column : deeper;
  const trailing = text.slice(end, lineEnd(text, end));
  // Within a block string, a trailing comment would become part of the value twice over.
  const to = isBlockScalar(node) || body.endsWith(trailing) ? lineEnd(text, end) : end;
  return [headSplice, splice(old.start, to, indented(body, column) + closing)];
}
