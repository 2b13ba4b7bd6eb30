import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { writeFiles } from '../../scripts/support/files.ts';

const CLI = fileURLToPath(new URL('../../dist/awx-policy-bot.cjs', import.meta.url));

/** A directory that lasts for one test. */
export function directoryWith(files) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'awx-policy-test-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const git = (...args) =>
    execFileSync(
      'git',
      ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false', ...args],
      { cwd: root, stdio: 'pipe' },
    );
  const directory = {
    root,
    git,
    read: (path) => readFileSync(join(root, path), 'utf8'),
    write(more) {
      writeFiles(root, more);
      return directory;
    },
    commit(more = {}) {
      directory.write(more);
      git('init', '-qb', 'main');
      git('add', '-A');
      git('commit', '-qm', 'change');
      return directory;
    },
    run: (args, env = {}) =>
      spawnSync(process.execPath, [CLI, ...args], {
        cwd: root,
        encoding: 'utf8',
        env: { PATH: process.env.PATH, ...env },
      }),
  };
  return directory.write(files);
}
