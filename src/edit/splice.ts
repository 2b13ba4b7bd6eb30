import type { Origin } from '../model/node.ts';

/** Replaces a stretch of one source. */
export interface Splice extends Origin {
  readonly text: string;
}

/** The text from `start` to `end` with the splices made, or undefined if two of them overlap. */
export function spliced(text: string, splices: readonly Splice[], start = 0, end = text.length): string | undefined {
  let result = '';
  let cursor = start;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (splice.start < cursor) return undefined;
    result += text.slice(cursor, splice.start) + splice.text;
    cursor = splice.end;
  }
  return result + text.slice(cursor, end);
}
