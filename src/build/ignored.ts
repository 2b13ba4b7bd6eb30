import type ignore from 'ignore';
import { lazyLibrary } from '../model/lazy.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { directoriesAbove, joinPath, relativeTo } from './paths.ts';

const ignoreLibrary = lazyLibrary<typeof ignore>('ignore');

/** Whether a `.gitignore`, or a file of the same format, leaves out a path. The innermost one that speaks decides. */
export function isIgnored(workspace: Workspace, path: string, listName: string): boolean {
  if (path === '.') return false;
  const directories = directoriesAbove(path.replace(/\/$/, ''));
  workspace.preload(directories.map((directory) => joinPath(directory, listName)));
  for (const directory of directories) {
    const list = joinPath(directory, listName);
    const rules = workspace.remember(`ignore:${list}`, () => {
      const source = workspace.source(list);
      return source && ignoreLibrary()({ ignorecase: false, allowRelativePaths: true }).add(source.text);
    }).value;
    const verdict = rules?.test(relativeTo(directory, path));
    if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
  }
  return false;
}
