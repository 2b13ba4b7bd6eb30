import { InputError } from '../model/tree.ts';
import type { Api, Repository } from './api.ts';
import type { PullAddress } from './threads.ts';
import { isRefusal } from './transport.ts';

/** Lines of the new file, both ends included, on which GitHub takes a comment. */
export interface Hunk {
  readonly line: number;
  readonly endLine: number;
}

export type Hunks = ReadonlyMap<string, readonly Hunk[]>;

export interface Comparison {
  readonly mergeBase: string;
  readonly hunks: Hunks;
}

/** A comparison lists no more files than this, and does not say that it stopped. */
const COMPARED_FILES = 300;

/** A file with no patch (renamed, binary or large) takes no comment. */
export function hunksOf(patch = ''): Hunk[] {
  return Array.from(patch.matchAll(/(?:^|\n)@@ -\S+ \+(\d+)(?:,(\d+))? @@/g), ([, start, length = '1']) => ({
    line: Number(start),
    endLine: Number(start) + Number(length) - 1,
  })).filter(({ line, endLine }) => line <= endLine);
}

export async function compare(api: Api, repository: Repository, base: string, head: string): Promise<Comparison> {
  const { merge_base_commit, files = [] } = await api
    .rest((rest) =>
      rest.repos.compareCommitsWithBasehead({ ...repository, basehead: `${base}...${head}`, per_page: 1 }),
    )
    .catch((error) => {
      throw isRefusal(error, 404) ? new InputError('GitHub finds no commit that both branches share.') : error;
    });
  return {
    mergeBase: merge_base_commit.sha,
    hunks: new Map(files.map(({ filename, patch }) => [filename, hunksOf(patch)])),
  };
}

/** The comparison's hunks, plus those of any `wanted` files that it had no room for. */
export async function hunksFor(
  api: Api,
  pull: PullAddress,
  { hunks }: Comparison,
  wanted: readonly string[],
): Promise<Hunks> {
  const missing = new Set(wanted.filter((path) => !hunks.has(path)));
  if (hunks.size < COMPARED_FILES || !missing.size) return hunks;
  const all = new Map(hunks);
  const files = api.pages(
    (rest, page) => rest.pulls.listFiles({ ...pull, ...page }),
    (data) => data,
  );
  for await (const { filename, patch } of files) {
    if (missing.delete(filename)) all.set(filename, hunksOf(patch));
    if (!missing.size) break;
  }
  return all;
}
