import type { Document, Scalar } from 'yaml';
import { memoizedByText } from '../model/memo.ts';
import { type Composition, composeStrictly } from './lenient.ts';

/** Longer texts seldom share a skeleton. */
const MAX_LENGTH = 4096;
const CACHE_CAPACITY = 50_000;

/** No character of a word means anything to YAML. In a skeleton each word is one `x`. */
const WORD = /\w[\w./-]*/g;
/** Except in an escape, anchor, alias, tag, directive or block header, and where a key may pass 1,024 characters. */
const WORDS_MATTER = /[\\&*!%]|[|>][-+]?\d|^[^\n]{1000}/m;

interface Skeleton {
  readonly documents: readonly Document.Parsed[];
  /** By offset, how many words come before it. At the end of the text, that is all of them. */
  readonly wordsBefore: Uint16Array;
}

const parseSkeleton = memoizedByText((text): Skeleton | undefined => {
  const { documents, error } = composeStrictly(text);
  if (error) return undefined;
  const wordsBefore = new Uint16Array(text.length);
  for (let count = 0, start = 0; start < text.length; count += 1) {
    const end = text.indexOf('x', start) + 1 || text.length;
    wordsBefore.fill(count, start, end);
    start = end;
  }
  return { documents, wordsBefore };
}, CACHE_CAPACITY);

/**
 * Overlays are mostly copies of one another with other names and numbers, and parsing is the dearest step of a review.
 * So the library parses a text without its words, once for all that look alike, and the words are put back.
 * Undefined if the text must be parsed as it is.
 */
export function composeFromSkeleton(original: string): Composition | undefined {
  if (original.length > MAX_LENGTH || WORDS_MATTER.test(original)) return undefined;
  const text = original.replace(WORD, 'x');
  const skeleton = parseSkeleton(text);
  if (!skeleton) return undefined;
  const { documents, wordsBefore } = skeleton;
  const words = original.match(WORD) ?? [];
  // By count of words, how much longer they are than their placeholders.
  const shifts = [0];
  for (const word of words) shifts.push((shifts.at(-1) ?? 0) + word.length - 1);
  return {
    documents,
    error: undefined,
    originalOffset: (offset) => offset + (shifts[wordsBefore[offset] ?? words.length] ?? 0),
    textOf({ source, range: [, end] }: Scalar.Parsed): string {
      // Counted from the end, because a block's header may hold a comment.
      const last = wordsBefore[end] ?? words.length;
      if (source === 'x') return words[last - 1] ?? '';
      const gaps = source.split('x');
      return gaps.reduce((text, gap, index) => text + words[last - gaps.length + index] + gap);
    },
  };
}
