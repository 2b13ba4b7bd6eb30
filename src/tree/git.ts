import { lazyLibrary } from '../model/lazy.ts';
import { InputError } from '../model/tree.ts';
import { refuseLargeFile, type StoredFile } from './links.ts';

const childProcess = lazyLibrary<typeof import('node:child_process')>('node:child_process');

function git(root: string, args: readonly string[], input?: string): Buffer {
  const { error, status, stdout, stderr } = childProcess().spawnSync('git', args, {
    cwd: root,
    input,
    maxBuffer: 2 ** 31,
  });
  if (error) throw new InputError(`Could not run git: ${error.message}`);
  if (status !== 0) throw new InputError(`git ${args[0]} failed in ${root}: ${stderr.toString().trim()}`);
  return stdout;
}

const records = (root: string, args: readonly string[]): string[] =>
  git(root, args).toString().split('\0').slice(0, -1);

function commitOf(root: string, args: readonly string[], otherwise: string): string {
  try {
    return git(root, args).toString().trim();
  } catch (cause) {
    throw new InputError(otherwise, { cause });
  }
}

/** The commit that `ref` names, and the one at which HEAD left it. */
export function baseCommits(root: string, ref: string): { tip: string; mergeBase: string } {
  git(root, ['rev-parse', '--git-dir']);
  const tip = commitOf(
    root,
    ['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`],
    `--base: git knows no commit called "${ref}". Fetch that branch first.`,
  );
  const mergeBase = commitOf(
    root,
    ['merge-base', tip, 'HEAD'],
    `--base: "${ref}" and HEAD share no history. If the clone is shallow, run "git fetch --unshallow".`,
  );
  return { tip, mergeBase };
}

/** Untracked paths that git ignores. A wholly ignored directory is given once, with a final `/`. */
export function ignoredPaths(root: string): Set<string> {
  return new Set(records(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']));
}

export function isIgnored(directory: string): boolean {
  return childProcess().spawnSync('git', ['check-ignore', '--quiet', '.'], { cwd: directory }).status === 0;
}

/** Tracked files that differ, in the working tree, from a commit. */
export function modifiedSince(root: string, commit: string): Set<string> {
  return new Set(records(root, ['diff', '-z', '--name-only', '--no-renames', '--relative', commit, '--']));
}

export function filesAt(root: string, commit: string): StoredFile[] {
  return records(root, ['ls-tree', '-r', '-z', commit]).flatMap((record) => {
    const tab = record.indexOf('\t');
    const [mode, type, id = ''] = record.slice(0, tab).split(' ');
    return type === 'blob' ? [{ path: record.slice(tab + 1), id, isLink: mode === '120000' }] : [];
  });
}

const idLines = (files: readonly StoredFile[]): string => files.map(({ id }) => `${id}\n`).join('');

/** The size of each file, by id, from one git process. */
export function blobSizes(root: string, files: readonly StoredFile[]): Map<string, number> {
  const lines = git(root, ['cat-file', '--batch-check=%(objectsize)'], idLines(files)).toString().split('\n');
  return new Map(files.map(({ id }, index) => [id, Number(lines[index])]));
}

/** The text of each file, by id, from one git process. */
export function readBlobs(root: string, files: readonly StoredFile[]): Map<string, string> {
  const output = git(root, ['cat-file', '--batch'], idLines(files));
  const texts = new Map<string, string>();
  let offset = 0;
  for (const { id, path } of files) {
    const start = output.indexOf('\n', offset) + 1;
    const size = Number(output.toString('latin1', offset, start).split(' ')[2]);
    if (!Number.isInteger(size)) throw new InputError(`git does not have the earlier version of ${path}.`);
    refuseLargeFile(path, size);
    texts.set(id, output.toString('utf8', start, start + size));
    offset = start + size + 1;
  }
  return texts;
}
