import { posix } from 'node:path';

/** The root is `.`, and is its own directory. */
export function directoryOf(path: string): string {
  const slash = path.lastIndexOf('/');
  return slash < 0 ? '.' : path.slice(0, slash);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The directories that hold a path, innermost first and ending with the root. */
export function directoriesAbove(path: string): string[] {
  const directories = [directoryOf(path)];
  for (let last = directoryOf(path); last !== '.'; directories.push(last)) last = directoryOf(last);
  return directories;
}

/** How many directories, from the root down, hold both files. */
export function sharedDepth(one: string, other: string): number {
  const above = new Set(directoriesAbove(one));
  return directoriesAbove(other).filter((directory) => above.has(directory)).length;
}

/** The tree path that `relative` means from `directory`. Undefined if it is absolute or leaves the tree. */
export function within(directory: string, relative: string): string | undefined {
  if (relative.startsWith('/')) return undefined;
  if (/^\w[^/]*$/.test(relative)) return joinPath(directory, relative);
  const path = posix.join(directory, relative).replace(/\/$/, '');
  return /^\.\.(?:\/|$)/.test(path) ? undefined : path;
}

/** Flux and Argo CD read a leading slash as the repository's root. */
export function fromRoot(path: string): string | undefined {
  return within('.', path.replace(/^\/+/, ''));
}

export function joinPath(directory: string, name: string): string {
  return directory === '.' ? name : `${directory}/${name}`;
}

/** `path` as seen from a directory that holds it. */
export function relativeTo(directory: string, path: string): string {
  return directory === '.' ? path : path.slice(directory.length + 1);
}
