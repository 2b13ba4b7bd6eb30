import { existsSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lazy } from '../model/lazy.ts';
import type { Tree } from '../model/tree.ts';
import { baseCommits, blobSizes, filesAt, ignoredPaths, modifiedSince, readBlobs } from './git.ts';
import { changedFiles, linkedTree, refuseLargeFile, type Store, type StoredFile } from './links.ts';

export interface Revisions {
  readonly head: Tree;
  readonly base?: {
    /** The merge base. */
    readonly tree: Tree;
    readonly changed: ReadonlySet<string>;
    /** The tip of the base branch, which supplies the policy. Default: the merge base. */
    readonly policy?: Tree;
  };
}

/** The top of the git checkout that holds `directory`. */
export function checkoutOf(directory: string): string | undefined {
  if (existsSync(join(directory, '.git'))) return directory;
  return dirname(directory) === directory ? undefined : checkoutOf(dirname(directory));
}

/** Every file but those that git ignores, which a pull request would not hold either. */
function walk(root: string, idOf: (path: string) => string | undefined): StoredFile[] {
  const ignored = existsSync(join(root, '.git')) ? ignoredPaths(root) : new Set<string>();
  const files: StoredFile[] = [];
  const visit = (prefix: string): void => {
    for (const entry of readdirSync(`${root}/${prefix}`, { withFileTypes: true })) {
      const path = prefix + entry.name;
      if (entry.name === '.git' || ignored.has(path) || ignored.has(`${path}/`)) continue;
      if (entry.isDirectory()) visit(`${path}/`);
      else if (entry.isFile() || entry.isSymbolicLink()) {
        files.push({ path, id: idOf(path) ?? `disk:${path}`, isLink: entry.isSymbolicLink() });
      }
    }
  };
  visit('');
  return files;
}

function diskStore(root: string): Store<StoredFile> {
  const bytesOf = ({ path }: StoredFile): number => statSync(`${root}/${path}`).size;
  return {
    bytesOf,
    read(file) {
      if (file.isLink) return readlinkSync(`${root}/${file.path}`);
      refuseLargeFile(file.path, bytesOf(file));
      return readFileSync(`${root}/${file.path}`, 'utf8');
    },
  };
}

/** Reads from git only what the working tree does not have. */
function historyStore(
  root: string,
  onDisk: readonly StoredFile[],
  committed: readonly StoredFile[],
): Store<StoredFile> {
  const disk = diskStore(root);
  const current = new Map(onDisk.map((file) => [file.id, file]));
  const blobs = new Map<string, string>();
  const preload = (files: readonly StoredFile[]): void => {
    const lacking = files.filter(({ id }) => !current.has(id) && !blobs.has(id));
    if (lacking.length) for (const [id, text] of readBlobs(root, lacking)) blobs.set(id, text);
  };
  const sizes = lazy(() =>
    blobSizes(
      root,
      committed.filter(({ id }) => !current.has(id)),
    ),
  );
  return {
    preload,
    bytesOf(file) {
      const same = current.get(file.id);
      return same ? disk.bytesOf(same) : (sizes().get(file.id) ?? 0);
    },
    read(file) {
      preload([file]);
      return blobs.get(file.id) ?? disk.read(current.get(file.id) ?? file);
    },
  };
}

/** The working tree under `root`, and with `baseRef` what it is to be compared with. */
export function readCheckout(root: string, baseRef?: string): Revisions {
  if (baseRef === undefined) {
    return {
      head: linkedTree(
        walk(root, () => undefined),
        diskStore(root),
      ),
    };
  }
  const { tip, mergeBase } = baseCommits(root, baseRef);
  const committed = filesAt(root, mergeBase);
  const modified = modifiedSince(root, mergeBase);
  const unchangedIds = new Map(committed.filter(({ path }) => !modified.has(path)).map(({ path, id }) => [path, id]));
  const onDisk = walk(root, (path) => unchangedIds.get(path));
  const history = historyStore(root, onDisk, committed);
  const head = linkedTree(onDisk, diskStore(root));
  const tree = linkedTree(committed, history);
  const policy = tip === mergeBase ? tree : linkedTree(filesAt(root, tip), history);
  return { head, base: { tree, changed: changedFiles(tree, head), policy } };
}
