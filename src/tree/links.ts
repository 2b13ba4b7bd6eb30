import { posix } from 'node:path';
import { LIMITS } from '../model/limits.ts';
import { InputError, type Tree } from '../model/tree.ts';

export interface StoredFile {
  readonly path: string;
  /** Equal for equal content, like a git blob id. */
  readonly id: string;
  /** The content is the path that it points to. */
  readonly isLink: boolean;
}

export interface Store<File extends StoredFile> {
  read(file: File): string;
  bytesOf(file: File): number;
  preload?(files: readonly File[]): void;
}

export interface LinkedTree extends Tree {
  idOf(path: string): string | undefined;
}

/** Where a path leads once every link in it is followed. Undefined if it leaves the tree or loops. */
function follow(path: string, targets: ReadonlyMap<string, string>): string | undefined {
  const pending = path.split('/');
  const walked: string[] = [];
  let hops = 0;
  for (let step = pending.shift(); step !== undefined; step = pending.shift()) {
    if (step === '..') {
      if (walked.pop() === undefined) return undefined;
    } else if (step && step !== '.') {
      const target = targets.get([...walked, step].join('/'));
      if (target === undefined) walked.push(step);
      else if (posix.isAbsolute(target) || ++hops > LIMITS.symlinkHops) return undefined;
      else pending.unshift(...target.split('/'));
    }
  }
  return walked.join('/');
}

function refuseTooMany(count: number): void {
  if (count > LIMITS.files) throw new InputError(`The repository has more than ${LIMITS.files} files.`);
}

/** A tree in which each link that stays inside it is listed as the files that it leads to. Other links are absent. */
export function linkedTree<File extends StoredFile>(stored: readonly File[], store: Store<File>): LinkedTree {
  refuseTooMany(stored.length);
  const links = stored.filter((file) => file.isLink);
  if (links.length) store.preload?.(links);
  const targets = new Map(links.map((link) => [link.path, store.read(link)]));
  const files = new Map(stored.filter((file) => !file.isLink).map((file) => [file.path, file]));
  const directoryLinks: [link: string, directory: string][] = [];
  for (const { path } of links) {
    const real = follow(path, targets);
    const file = real === undefined ? undefined : files.get(real);
    if (file) files.set(path, file);
    // A link to one of its own parents would list the tree within itself.
    else if (real && !path.startsWith(`${real}/`)) directoryLinks.push([path, `${real}/`]);
  }
  const direct = [...files];
  for (const [link, directory] of directoryLinks) {
    for (const [path, file] of direct) {
      if (path.startsWith(directory)) files.set(`${link}/${path.slice(directory.length)}`, file);
    }
    refuseTooMany(files.size);
  }
  const fileAt = (path: string): File => files.get(path) ?? unlisted(path);
  return {
    paths: new Set(files.keys()),
    idOf: (path) => files.get(path)?.id,
    realPath: (path) => files.get(path)?.path ?? path,
    preload: (paths) => store.preload?.(paths.flatMap((path) => files.get(path) ?? [])),
    read: (path) => store.read(fileAt(path)),
    bytesOf: (path) => store.bytesOf(fileAt(path)),
  };
}

export function changedFiles(a: LinkedTree, b: LinkedTree): Set<string> {
  const differs = (path: string): boolean => a.idOf(path) !== b.idOf(path) || a.realPath?.(path) !== b.realPath?.(path);
  return new Set([...a.paths, ...b.paths].filter(differs));
}

export function refuseLargeFile(path: string, bytes: number): void {
  if (bytes > LIMITS.fileBytes) {
    throw new InputError(`${path} is larger than ${LIMITS.fileBytes / 1024 / 1024} MiB. Exclude it or split it.`);
  }
}

/** Some files, and the links that lead to them. */
export function withLinksTo(tree: Tree, files: Iterable<string>): Set<string> {
  const paths = new Set(files);
  for (const path of tree.realPath ? tree.paths : []) if (paths.has(tree.realPath?.(path) ?? path)) paths.add(path);
  return paths;
}

export function unlisted(path: string): never {
  throw new Error(`${path} is not in the tree`);
}
