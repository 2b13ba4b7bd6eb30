import { lazyLibrary } from '../model/lazy.ts';

const v8 = lazyLibrary<typeof import('node:v8')>('node:v8');

/** Under this many files, a run is over before even the quickest compiler has paid for itself. */
const FEW_FILES = 20;
/** From about here, optimised code arrives early enough to pay for itself. */
const MANY_FILES = 200;
/** From about here, garbage is most of the memory. */
const VERY_MANY_FILES = 1000;

/** Left alone, V8 lets the heap grow to four times what is in use before it collects. */
const SMALL_HEAP = '--heap-growing-percent=30';

const FEWER_SMALLER_JOBS = [
  '--interrupt-budget=200000',
  '--max-inlined-bytecode-size=40',
  '--max-inlined-bytecode-size-cumulative=120',
  '--semi-space-growth-factor=16',
];

/** Most patterns run a few times, and those that run often are compiled to machine code instead. */
const PLAIN_PATTERNS = '--no-regexp-peephole-optimization';

/**
 * Node 20 has only a slow optimising compiler, and waits for it before it exits. A short run is quicker with less
 * compiling, and a longer one with fewer and smaller jobs. Node 22 and later need no help.
 */
function compilerFlags(files: number): readonly string[] {
  if (files < FEW_FILES) return ['--no-sparkplug', '--regexp-tier-up-ticks=100', ...FEWER_SMALLER_JOBS];
  return files < MANY_FILES ? ['--no-opt'] : FEWER_SMALLER_JOBS;
}

/** Fits V8 to the size of the repository. */
export function tuneFor(files: number): void {
  const flags = process.version.startsWith('v20.') ? [PLAIN_PATTERNS, ...compilerFlags(files)] : [];
  if (files >= VERY_MANY_FILES) flags.push(SMALL_HEAP);
  if (flags.length) v8().setFlagsFromString(flags.join(' '));
}
