import { expect, test } from 'vitest';
import { memoryTree } from '../../src/tree/memory.ts';
import { Workspace } from '../../src/workspace/workspace.ts';

const FILES = { 'a/one.yaml': 'x: 1\n', 'b/two.yaml': 'x: 2\n' };

/** Whether a revision computes `read` again. */
function recomputes(read, files, changed) {
  const first = new Workspace(memoryTree(FILES));
  const second = first.revise(memoryTree(files), changed);
  const [before, after] = [first, second].map((workspace) =>
    workspace.remember('outer', () => [workspace.remember('inner', () => read(workspace))]),
  );
  return before !== after;
}

test('work is redone only when a file that it read has changed', () => {
  const read = (workspace) => workspace.yaml('a/one.yaml', 'kubectl');
  expect(recomputes(read, { ...FILES, 'b/two.yaml': '' }, ['b/two.yaml'])).toBe(false);
  expect(recomputes(read, { ...FILES, 'a/one.yaml': '' }, ['a/one.yaml'])).toBe(true);
});

test('a file that was looked for in vain is an input', () => {
  expect(recomputes((workspace) => workspace.has('new.yaml'), { ...FILES, 'new.yaml': '' }, ['new.yaml'])).toBe(true);
});

test('a listing depends on which files exist, not on their text', () => {
  const list = (workspace) => workspace.filesUnder('a');
  expect(recomputes(list, { ...FILES, 'a/one.yaml': '' }, ['a/one.yaml'])).toBe(false);
  expect(recomputes(list, { ...FILES, 'a/deep/new.yaml': '' }, ['a/deep/new.yaml'])).toBe(true);
  expect(recomputes(list, { ...FILES, 'b/new.yaml': '' }, ['b/new.yaml'])).toBe(false);
});
