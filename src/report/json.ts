import type { Review } from '../model/review.ts';

/** `edits` may hold credentials. The others only serve the other reports. */
const INTERNAL: ReadonlySet<string> = new Set(['edits', 'excerpt', 'fingerprint', 'nearCredential']);

export function jsonReport(review: Review): string {
  return `${JSON.stringify(review, (key, value: unknown) => (INTERNAL.has(key) ? undefined : value), 2)}\n`;
}
