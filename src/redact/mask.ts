import { REDACTED } from '../model/wording.ts';
import type { Span } from './credentials.ts';

/** The text from `start` to `end`, with each line of each span replaced. Line numbers and indentation stay. */
export function masked(text: string, spans: readonly Span[], start = 0, end = text.length): string {
  let result = '';
  let cursor = start;
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const [from, to] = [Math.max(span.start, cursor), Math.min(span.end, end)];
    if (from >= to) continue;
    result += text.slice(cursor, from) + text.slice(from, to).replace(/\S.*/g, REDACTED);
    cursor = to;
  }
  return result + text.slice(cursor, end);
}
