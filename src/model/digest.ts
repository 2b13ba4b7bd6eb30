import { lazyLibrary } from './lazy.ts';

const crypto = lazyLibrary<typeof import('node:crypto')>('node:crypto');

/** In hexadecimal. */
export function digestOf(algorithm: 'sha1' | 'sha256', text: string): string {
  return crypto().createHash(algorithm).update(text).digest('hex');
}
