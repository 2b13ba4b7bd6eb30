import type picomatch from 'picomatch';
import { lazyLibrary } from '../../model/lazy.ts';

const globs = lazyLibrary<typeof picomatch>('picomatch');

/** With `crossing`, a single `*` also matches `/`, as in Argo CD's file patterns. */
export function globMatcher(pattern: string, crossing: boolean): (path: string) => boolean {
  return globs()(pattern, { dot: true, noextglob: true, nonegate: true, bash: crossing });
}

/** The directory that holds everything that a pattern can match. */
export function globBase(pattern: string): string {
  const steps = pattern.split('/');
  const firstOpen = steps.findIndex((step) => /[*?[{]/.test(step));
  return steps.slice(0, firstOpen < 0 ? -1 : firstOpen).join('/') || '.';
}
