import { LIMITS } from '../model/limits.ts';
import { InputError } from '../model/tree.ts';
import type { StoredFile } from '../tree/links.ts';
import type { Api, Repository } from './api.ts';
import type { CacheScope } from './cache.ts';

export interface RemoteFile extends StoredFile {
  readonly bytes: number;
}

/** One answer from GitHub. It leaves `directories` to be listed only when the whole tree was too large. */
export interface Listing {
  readonly files: readonly RemoteFile[];
  readonly directories: readonly { readonly path: string; readonly id: string }[];
}

const LINK_MODE = '120000';
const ENTRY_OVERHEAD_BYTES = 150;
/** A small repository can nest one tree in another so often that listing it would never end. */
const MAX_LISTINGS = 2000;

async function fetchListing(api: Api, repository: Repository, id: string): Promise<Listing> {
  const request = { ...repository, tree_sha: id };
  const whole = await api.rest((rest) => rest.git.getTree({ ...request, recursive: '1' }));
  const { tree, truncated } = whole.truncated ? await api.rest((rest) => rest.git.getTree(request)) : whole;
  if (truncated) throw new InputError('One directory of the repository has more entries than GitHub lists.');
  return {
    files: tree
      .filter(({ type }) => type === 'blob')
      .map(({ path, sha, mode, size = 0 }) => ({ path, id: sha, isLink: mode === LINK_MODE, bytes: size })),
    directories: whole.truncated
      ? tree.filter(({ type }) => type === 'tree').map(({ path, sha }) => ({ path, id: sha }))
      : [],
  };
}

/** Every file of a commit, or an error. Submodules are left out. */
export async function listFiles(
  api: Api,
  repository: Repository,
  commit: string,
  cache: CacheScope<Listing>,
): Promise<RemoteFile[]> {
  const files: RemoteFile[] = [];
  const trees = [{ prefix: '', id: commit }];
  for (const { prefix, id } of trees) {
    const listing = cache.get(id) ?? (await fetchListing(api, repository, id));
    const entries = [...listing.files, ...listing.directories];
    cache.set(
      id,
      listing,
      entries.reduce((sum, { path }) => sum + path.length + ENTRY_OVERHEAD_BYTES, 0),
    );
    for (const file of listing.files) files.push(prefix ? { ...file, path: prefix + file.path } : file);
    for (const directory of listing.directories)
      trees.push({ prefix: `${prefix}${directory.path}/`, id: directory.id });
    if (files.length > LIMITS.files || trees.length > MAX_LISTINGS) {
      throw new InputError(
        `The repository has more than ${LIMITS.files} files, or needs more than ${MAX_LISTINGS} requests to list them.`,
      );
    }
  }
  return files;
}
