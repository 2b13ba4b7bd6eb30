import type { Value } from './value.ts';

const MAX_QUOTED_LENGTH = 120;
/** Control characters and line separators. Naming their Unicode classes would cost every run a millisecond. */
const UNPRINTABLE = /[^ -~\u00A0-\u2027\u202A-\uFFFF]+/g;

/** A run of backticks that nothing in `text` can close. */
export function fenceFor(text: string, minimum: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(minimum, longest + 1));
}

/** Quotes a value in a message as a one-line code span, which stays inert in Markdown and in a terminal. */
export function code(value: Value | undefined): string {
  const whole = typeof value === 'string' && value !== '' ? value : (JSON.stringify(value) ?? 'null');
  const line = whole.trim().replace(UNPRINTABLE, ' ') || '" "';
  // Shortening could cut off the `@` by which a URL's credentials are recognised, so they go first.
  const safe = withoutUserInfo(line);
  const text = safe.length > MAX_QUOTED_LENGTH ? `${safe.slice(0, MAX_QUOTED_LENGTH)}…` : safe;
  const fence = fenceFor(text, 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}

export const REDACTED = '<redacted>';

export function withoutUserInfo(text: string): string {
  return text.includes('@') ? text.replace(/:\/\/[^\s/]+@/g, `://${REDACTED}@`) : text;
}

/** "a", "a and b", "a, b and c". */
export function listed(items: readonly string[], conjunction: 'and' | 'or' = 'and'): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}` : (items[0] ?? '');
}

/** "1 error", "2 errors". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Matches what `code()` writes. */
export const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;
