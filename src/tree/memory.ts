import type { Tree } from '../model/tree.ts';
import { unlisted } from './links.ts';

export function memoryTree(files: Readonly<Record<string, string>>): Tree {
  return withFiles({ paths: new Set(), read: unlisted, bytesOf: unlisted }, new Map(Object.entries(files)));
}

/** A tree with some files added or replaced. */
export function withFiles(tree: Tree, files: ReadonlyMap<string, string>): Tree {
  const onlyReplaces = [...files.keys()].every((path) => tree.paths.has(path));
  return {
    paths: onlyReplaces ? tree.paths : new Set([...tree.paths, ...files.keys()]),
    read: (path) => files.get(tree.realPath?.(path) ?? path) ?? tree.read(path),
    bytesOf: (path) => (files.has(path) ? Buffer.byteLength(files.get(path) ?? '') : tree.bytesOf(path)),
    realPath: (path) => tree.realPath?.(path) ?? path,
    preload: (paths) => tree.preload?.(paths.filter((path) => !files.has(path))),
  };
}

/** The files that differ between two trees, found by reading them all. */
export function differingFiles(a: Tree, b: Tree): Set<string> {
  const same = (path: string): boolean => a.paths.has(path) && b.paths.has(path) && a.read(path) === b.read(path);
  return new Set([...a.paths, ...b.paths].filter((path) => !same(path)));
}
