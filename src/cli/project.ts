import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { CONFIGURATION_FILE } from '../model/policy.ts';
import type { Review } from '../model/review.ts';
import { InputError } from '../model/tree.ts';
import type { Target } from '../review/prepare.ts';
import { checkoutOf, readCheckout } from '../tree/checkout.ts';
import { isIgnored } from '../tree/git.ts';
import { tuneFor } from './tuning.ts';

export interface Project extends Target {
  /** The directory on disk that the trees' paths start from. */
  readonly root: string;
}

export function isConfigured(directory: string): boolean {
  return existsSync(join(directory, CONFIGURATION_FILE));
}

/**
 * Opens DIR. Within a git checkout the whole checkout is read, so that `../base` and the configuration are found,
 * and only what reads a file in DIR is reviewed. A DIR with a configuration of its own stands alone.
 */
export function openProject(directory = '.', baseRef?: string): Project {
  const stats = statSync(directory, { throwIfNoEntry: false });
  if (!stats) throw new InputError(`${directory} does not exist.`);
  if (!stats.isDirectory()) throw new InputError(`${directory} is a file. Name the directory that holds it.`);
  const real = realpathSync(directory);
  const top = checkoutOf(real) ?? real;
  const standsAlone = top === real || isConfigured(real) || isIgnored(real);
  const root = standsAlone ? real : top;
  const within = standsAlone ? undefined : relative(root, real).replaceAll(sep, '/');
  const revisions = readCheckout(root, baseRef);
  tuneFor(revisions.head.paths.size);
  return { root, within, ...revisions };
}

/** The review with its paths relative to DIR. */
export function seenFrom<T extends Review | Review['findings']>({ within }: Project, result: T): T {
  if (within === undefined) return result;
  return JSON.parse(JSON.stringify(result), (key, value: unknown) =>
    key === 'file' && typeof value === 'string' ? posix.relative(`/${within}`, `/${value}`) : value,
  );
}
