import { chmodSync, readdirSync, rmSync, statSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/model/limits.ts';
import { readCheckout } from '../../src/tree/checkout.ts';
import { replaceFiles } from '../../src/tree/write.ts';
import { directoryWith } from '../support/disk.ts';

test('links are followed inside the tree only', () => {
  const { root } = directoryWith({ 'repo/real/a.yaml': 'a', 'outside.yaml': 'private' });
  const links = {
    'file.yaml': 'real/a.yaml',
    folder: 'real',
    'chain.yaml': 'folder/a.yaml',
    'up.yaml': '../outside.yaml',
    loop: 'loop',
    'real/self': '..',
  };
  for (const [path, target] of Object.entries({ ...links, 'absolute.yaml': join(root, 'outside.yaml') }))
    symlinkSync(target, join(root, 'repo', path));
  const { head } = readCheckout(join(root, 'repo'));
  expect([...head.paths].sort()).toEqual(['chain.yaml', 'file.yaml', 'folder/a.yaml', 'real/a.yaml']);
  expect([head.read('chain.yaml'), head.realPath('chain.yaml')]).toEqual(['a', 'real/a.yaml']);
});

test('ignored files are left out unless they are tracked', () => {
  const { root, write } = directoryWith({ 'out/kept.yaml': '' }).commit();
  write({ '.gitignore': 'out/\ncache/\n', 'out/new.yaml': '', 'cache/a.yaml': '', 'untracked.yaml': '' });
  expect([...readCheckout(root).head.paths].sort()).toEqual(['.gitignore', 'out/kept.yaml', 'untracked.yaml']);
});

test('the base is the merge base, the policy comes from the tip, and uncommitted work counts', () => {
  const directory = directoryWith({ same: 's', edited: 'old', deleted: 'd', policy: 'first' }).commit();
  directory.git('branch', 'topic');
  directory.commit({ policy: 'second' }).git('checkout', '-q', 'topic');
  directory.commit({ edited: 'new' }).write({ 'ünt racked': 'u' });
  rmSync(join(directory.root, 'deleted'));
  const { head, base } = readCheckout(directory.root, 'main');
  expect([...base.changed].sort()).toEqual(['deleted', 'edited', 'ünt racked']);
  expect([head.read('edited'), base.tree.read('edited'), base.tree.read('same')]).toEqual(['new', 'old', 's']);
  expect([base.tree.read('policy'), base.policy.read('policy')]).toEqual(['first', 'second']);
});

test('a base that looks like an option is only a name', () => {
  expect(() => readCheckout(directoryWith({ a: '' }).commit().root, '--all')).toThrow(/knows no commit called "--all"/);
});

test('a file past the limit is refused by name', () => {
  const { root } = directoryWith({ 'big.yaml': Buffer.alloc(LIMITS.fileBytes + 1) });
  expect(() => readCheckout(root).head.read('big.yaml')).toThrow(/big\.yaml is larger than 16 MiB/);
});

test('writing keeps the mode and leaves nothing behind', () => {
  const { root, read } = directoryWith({ 'a.yaml': 'old' });
  chmodSync(join(root, 'a.yaml'), 0o640);
  replaceFiles(root, readCheckout(root).head, new Map([['a.yaml', 'new']]));
  expect([read('a.yaml'), statSync(join(root, 'a.yaml')).mode & 0o777, readdirSync(root)]).toEqual([
    'new',
    0o640,
    ['a.yaml'],
  ]);
});

test('nothing is written if one file would lose bytes', () => {
  const { root, read } = directoryWith({ 'a.yaml': 'old' });
  writeFileSync(join(root, 'latin.yaml'), Buffer.from('# café', 'latin1'));
  const texts = new Map(Object.entries({ 'a.yaml': 'new', 'latin.yaml': 'new' }));
  expect(() => replaceFiles(root, readCheckout(root).head, texts)).toThrow(/latin\.yaml is not valid UTF-8/);
  expect(read('a.yaml')).toBe('old');
});

test('sizes are known on disk and at the merge base', () => {
  const { root, write } = directoryWith({ 'same.json': '1', 'edited.json': '22' }).commit();
  write({ 'edited.json': 'é22' });
  const { head, base } = readCheckout(root, 'main');
  expect([head, base.tree].map((tree) => ['same.json', 'edited.json'].map(tree.bytesOf))).toEqual([
    [1, 4],
    [1, 2],
  ]);
});

test('a file too large to be a string is refused by name, unread', () => {
  const { root } = directoryWith({ 'dump.yaml': '' });
  truncateSync(join(root, 'dump.yaml'), 2 ** 32);
  expect(() => readCheckout(root).head.read('dump.yaml')).toThrow('dump.yaml is larger than 16 MiB');
});
