import { memoized } from '../model/memo.ts';
import type { Source } from '../model/node.ts';

export const lineStart = (text: string, offset: number): number =>
  offset ? text.lastIndexOf('\n', offset - 1) + 1 : 0;

export function lineEnd(text: string, offset: number): number {
  const newline = text.indexOf('\n', offset);
  return newline < 0 ? text.length : newline;
}

export const columnOf = (text: string, offset: number): number => offset - lineStart(text, offset);

const lineStarts = memoized(({ text }: Source): readonly number[] => [
  0,
  ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1),
]);

export function positionOf(source: Source, offset: number): { line: number; column: number } {
  const starts = lineStarts(source);
  let [low, high] = [0, starts.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
}

/** The offset at which a line, counted from 1, starts. */
export function offsetOfLine(source: Source, line: number): number {
  return lineStarts(source)[line - 1] ?? source.text.length;
}
