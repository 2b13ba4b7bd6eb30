import { createHash } from 'node:crypto';

// The App keeps its state on GitHub, as query strings. A reader takes the keys that it knows, whatever the version.

const VERSION = '1';
const MARKER = /^<!-- awx-policy-bot (\S+) -->/;

type Fields = Readonly<Record<string, string | number | readonly string[] | undefined>>;

export function encodeFields(fields: Fields): string {
  const query = new URLSearchParams({ v: VERSION });
  for (const [key, values] of Object.entries(fields)) {
    for (const value of [values ?? []].flat()) query.append(key, String(value));
  }
  return query.toString();
}

/** Puts fields in front of a text, where readers do not see them. */
export function marked(fields: Fields, text: string): string {
  return `<!-- awx-policy-bot ${encodeFields(fields)} -->\n${text}`;
}

/** Only the very start of a text counts, since what follows can quote the repository. */
export function markerOf(text: string | null | undefined): URLSearchParams {
  return new URLSearchParams(MARKER.exec(text ?? '')?.[1]);
}

export function withoutMarker(text: string): string {
  return text.replace(MARKER, '').trimStart();
}

/** A short name for some values. It is long enough that nobody can craft a second input for it. */
export function digest(...values: readonly unknown[]): string {
  return createHash('sha256').update(JSON.stringify(values)).digest('base64url').slice(0, 16);
}
