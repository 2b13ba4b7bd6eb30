import { setFlagsFromString } from 'node:v8';

/** From about here, optimised code arrives early enough to pay for itself. */
const MANY_FILES = 200;

const FEWER_SMALLER_JOBS = [
  '--interrupt-budget=200000',
  '--max-inlined-bytecode-size=40',
  '--max-inlined-bytecode-size-cumulative=120',
  '--semi-space-growth-factor=16',
];

/**
 * Node 20 has only a slow optimising compiler, and waits for it before it exits. A short run is quicker without it, and
 * a longer one with fewer and smaller jobs for it. Node 22 and later have a quick compiler as well, and need no help.
 */
export function tuneFor(files: number): void {
  if (!process.version.startsWith('v20.')) return;
  setFlagsFromString(files < MANY_FILES ? '--no-opt' : FEWER_SMALLER_JOBS.join(' '));
}
