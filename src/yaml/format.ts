import { stringify } from 'yaml';
import { isList, isMap, type Scalar, type Value } from '../model/value.ts';
import { isAlwaysString } from './dialect.ts';

const NEEDS_NO_QUOTES = /^[\w/](?:[\w./@+=()?&%*~,-]|:(?=[\w/])| (?=[\w/]))*$/;

/** A scalar on one line, spelled so that every dialect reads it back. `quote` is the style to keep, if any. */
export function formatScalar(value: Scalar, quote?: string, inFlow = false): string {
  if (typeof value !== 'string') return String(value);
  const endsEarly = inFlow && /[?,]/.test(value);
  if (!quote && !endsEarly && NEEDS_NO_QUOTES.test(value) && isAlwaysString(value)) return value;
  const prefersSingle = quote === "'" ? !value.includes("'") || value.includes('"') : /["\\]/.test(value);
  return prefersSingle && !/\p{Cc}/u.test(value) ? `'${value.replaceAll("'", "''")}'` : JSON.stringify(value);
}

export function formatFlow(value: Value): string {
  if (isList(value)) return `[${value.map(formatFlow).join(', ')}]`;
  if (!isMap(value)) return formatScalar(value, undefined, true);
  const entries = Object.entries(value).flatMap(([key, item]) =>
    item === undefined ? [] : [`${formatFlow(key)}: ${formatFlow(item)}`],
  );
  return `{${entries.join(', ')}}`;
}

/** Block style, with a final newline. */
export function formatBlock(value: Value): string {
  return stringify(value, { compat: 'yaml-1.1', lineWidth: 0, aliasDuplicateObjects: false, blockQuote: 'literal' });
}

export function indented(text: string, columns: number): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(columns));
}
