import type { Origin, Source } from '../model/node.ts';
import type { Ref } from '../model/ref.ts';
import type { Finding, Location, Patch } from '../model/review.ts';
import { stringAt } from '../model/value.ts';
import { CODE_SPAN, code, REDACTED, withoutUserInfo } from '../model/wording.ts';
import { offsetOfLine } from '../yaml/lines.ts';
import { resolve } from '../yaml/resolve.ts';
import { inFile } from '../yaml/source.ts';
import { credentialSpans, mayHoldCredential, type Span } from './credentials.ts';
import { masked } from './mask.ts';

const CONTEXT_LINES = 2;
/** GitHub shows, and mails, this many lines above an inline comment. */
const LINES_ABOVE_COMMENT = 3;
const MAX_EXCERPT_LINES = 12;

function spansOnLines(file: Source, line: number, endLine: number): Span[] {
  const [start, end] = [offsetOfLine(file, Math.max(1, line)), offsetOfLine(file, endLine + 1)];
  return credentialSpans(file).filter((span) => span.start < end && span.end > start);
}

export function isConfidential({ source }: Origin): boolean {
  return source.confidential === true || (source.host !== undefined && isConfidential(source.host));
}

/** Whether a comment on these lines would copy a credential. */
export function isNearCredential(file: Source, { line, endLine }: Pick<Location, 'line' | 'endLine'>): boolean {
  return spansOnLines(file, line - LINES_ABOVE_COMMENT, endLine).length > 0;
}

/** What may be shown of the place that a finding points at. */
export function surroundings(origin: Origin, location: Location): Pick<Finding, 'excerpt' | 'nearCredential'> {
  if (isConfidential(origin)) return { nearCredential: true };
  const file = inFile(origin).source;
  const { line, endLine } = location;
  const first = Math.max(1, line - CONTEXT_LINES);
  const last = Math.min(endLine + CONTEXT_LINES, first + MAX_EXCERPT_LINES);
  const text = masked(
    file.text,
    spansOnLines(file, first, last),
    offsetOfLine(file, first),
    offsetOfLine(file, last + 1),
  );
  return {
    excerpt: { line: first, lines: text.replace(/\n$/, '').split('\n') },
    nearCredential: isNearCredential(file, location),
  };
}

/** Rules quote the value at fault. Where that is a credential, any quotation of it or from it is taken out. */
export function redactedMessage(message: string, origin: Origin, at: Ref): string {
  const { node } = resolve(at);
  const { value } = node;
  // A finding about a block of text points at its key, but its message may quote from the block.
  const { source, start, end } = inFile(
    typeof value === 'string' && value.includes('\n') && !at.key ? node.origin : origin,
  );
  const spans = isConfidential(origin) ? [{ start, end }] : credentialSpans(source);
  const hidden = spans.filter((span) => span.start < end && span.end > start);
  if (!hidden.length) return withoutUserInfo(message);
  const bare = (text: string): string => text.replace(/[\s"'`\\…]+/g, '').toLowerCase();
  const wholeValue = hidden.some((span) => span.start <= start && span.end >= end) && typeof value !== 'object';
  const secrets = [
    ...hidden.map((span) => source.text.slice(span.start, span.end)),
    ...(wholeValue ? [String(value)] : []),
  ]
    .map(bare)
    .filter(Boolean);
  // A password may well be a word in its Secret's name, and hiding the name would give that away.
  const name = bare(stringAt(at.root.value, ['metadata', 'name']) ?? '');
  return withoutUserInfo(message).replace(CODE_SPAN, (span) => {
    const quoted = bare(span);
    const overlaps = (secret: string): boolean => secret.includes(quoted) || quoted.includes(secret);
    return quoted && quoted !== name && secrets.some(overlaps) ? code(REDACTED) : span;
  });
}

/** Whether a patch can be printed: no credential stands on its lines, before or after. */
export function isShowable({ line, endLine, added }: Patch, before: Source, after: () => Source): boolean {
  if (spansOnLines(before, line, endLine).length) return false;
  return !added.some(mayHoldCredential) || !spansOnLines(after(), line, line + added.length - 1).length;
}
