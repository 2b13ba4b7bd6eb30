import type { Origin, Source } from '../model/node.ts';
import type { Location } from '../model/review.ts';
import { lineEnd, lineStart, positionOf } from './lines.ts';

export function fileSource(file: string, stored: string): Source {
  return { file, text: stored.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n') };
}

/** The text of a string value, as a source of its own. */
export function embeddedSource(text: string, host: Origin, confidential = host.source.confidential): Source {
  return { file: host.source.file, text, host, confidential };
}

/** How many strings enclose a text. */
export function depthOf({ host }: Source): number {
  return host ? 1 + depthOf(host.source) : 0;
}

export function wholeOf(source: Source): Origin {
  return { source, start: 0, end: source.text.length };
}

const isBlank = (character: string | undefined): boolean => character === ' ' || character === '\n';

/** For a string that a template or a substitution has altered: the line around `offset`, if the host has it too. */
function lineInHost(text: string, offset: number, host: Origin): Origin {
  const line = text.slice(lineStart(text, offset + 1), lineEnd(text, offset + 1)).trim();
  const start = line ? host.source.text.indexOf(line, host.start) : -1;
  return start < 0 || start >= host.end ? host : { source: host.source, start, end: start + line.length };
}

const alignments = new WeakMap<Origin, { readonly text: string; readonly offsets: readonly number[] }>();

/**
 * For each character of a string, the offset just past the last non-blank one up to it, in the scalar that spells the
 * string. Quoting, folding and indentation only add characters or change blanks, so matching the others in order serves
 * every scalar style. The list ends early where they stop matching.
 */
function alignment(text: string, host: Origin): readonly number[] {
  const known = alignments.get(host);
  if (known?.text === text) return known.offsets;
  const spelled = host.source.text;
  const isBlock = /[|>]/.test(spelled.charAt(host.start)) && host.start > 0;
  let cursor = isBlock ? spelled.indexOf('\n', host.start) + 1 : host.start;
  const offsets: number[] = [];
  for (let index = 0; index < text.length; index += 1) {
    if (!isBlank(text[index])) {
      cursor = spelled.indexOf(text.charAt(index), cursor) + 1;
      if (cursor === 0 || cursor > host.end) break;
    }
    offsets.push(cursor);
  }
  alignments.set(host, { text, offsets });
  return offsets;
}

/** Where the characters `start` to `end` of a string stand in the scalar that spells it. */
export function withinHost({ source: { text }, start, end }: Origin, host: Origin): Origin {
  const offsets = alignment(text, host);
  let first = Math.min(start, text.length - 1);
  while (first < text.length - 1 && isBlank(text[first])) first += 1;
  const [from, to] = [offsets[first], offsets[Math.max(first, Math.min(end, text.length) - 1)]];
  if (from === undefined || to === undefined) return lineInHost(text, start, host);
  return { source: host.source, start: Math.max(host.start, from - 1), end: to };
}

/** Follows an origin out of any strings that hold it, to the file. */
export function inFile(origin: Origin): Origin {
  const { host } = origin.source;
  return host ? inFile(withinHost(origin, host)) : origin;
}

export function locationOf(origin: Origin): Location {
  const { source, start, end } = inFile(origin);
  // A parser's complaint about the end of a file belongs to its last line.
  const from = Math.min(start, Math.max(0, source.text.trimEnd().length - 1));
  const first = positionOf(source, from);
  const last = positionOf(source, from + source.text.slice(from, end).trimEnd().length);
  return { file: source.file, ...first, endLine: last.line, endColumn: last.column };
}
