import { lazyLibrary } from '../model/lazy.ts';

const v8 = lazyLibrary<typeof import('node:v8')>('node:v8');

/** Below this, loading `node:v8` costs more than tuning saves. */
const MIN_FILES = 60;

/**
 * A run of a second or two is mostly spent waiting for optimised code. Without inlining that arrives much sooner, and a
 * young generation that grows quickly is collected less often. Node 22 and later have a quick compiler tier instead.
 */
export function tuneFor(files: number): void {
  if (files < MIN_FILES || !process.version.startsWith('v20.')) return;
  for (const flag of ['--no-turbo-inlining', '--semi-space-growth-factor=16']) v8().setFlagsFromString(flag);
}
