import { lazyLibrary } from '../model/lazy.ts';
import type { Workspace } from '../workspace/workspace.ts';

const picomatch = lazyLibrary<typeof import('picomatch')>('picomatch');

/** From the root, with no slash at either end. Brackets and pipes are escaped, or they would be a regular expression. */
const tidy = (glob: string): string => glob.replace(/^!?(?:\.?\/)*|\/+$/g, '').replace(/[()|+]/g, '\\$&') || '**';

/** Matches files that a glob names, or that lie in a directory which it names. A later `!glob` takes files out again. */
export function globMatcher(globs: readonly string[]): (file: string) => boolean {
  const tests = globs.map((glob) => ({
    includes: !glob.startsWith('!'),
    matches: picomatch()([tidy(glob), `${tidy(glob)}/**`], { dot: true, nonegate: true }),
  }));
  return (file) => tests.findLast(({ matches }) => matches(file))?.includes ?? false;
}

/** The files that a glob matches. Only the directory that it names is listed. */
export function filesMatching(workspace: Workspace, glob: string): string[] {
  const base = picomatch().scan(tidy(glob), { unescape: true }).base || '.';
  return workspace.has(base) ? [base] : workspace.filesUnder(base).filter(globMatcher([glob]));
}
