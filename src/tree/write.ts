import { chmodSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, type Tree } from '../model/tree.ts';

/**
 * Replaces files under `root`. All are written beside their targets before any is moved into place, so a failure
 * leaves no file half written. `read` is the tree that the new texts were derived from.
 */
export function replaceFiles(root: string, read: Tree, texts: ReadonlyMap<string, string>): void {
  const staged = [...texts].map(([path, text]) => {
    const target = join(root, path);
    if (!readFileSync(target).equals(Buffer.from(read.read(path)))) {
      throw new InputError(`${path} is not valid UTF-8, or changed during the run. Nothing was written.`);
    }
    return { target, text, temporary: `${target}.${process.pid}.tmp` };
  });
  try {
    for (const { target, text, temporary } of staged) {
      writeFileSync(temporary, text, { flag: 'wx', flush: true, mode: 0o600 });
      chmodSync(temporary, statSync(target).mode);
    }
    for (const { target, temporary } of staged) renameSync(temporary, target);
  } finally {
    for (const { temporary } of staged) rmSync(temporary, { force: true });
  }
}
