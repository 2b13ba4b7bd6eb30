import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { PatchSet, patchesFor } from '../../src/edit/patches.ts';
import { generatedNode, nodeAt, withNode } from '../../src/model/node.ts';
import { memoryTree } from '../../src/tree/memory.ts';
import { parseYaml } from '../../src/yaml/parse.ts';
import { originOf } from '../../src/yaml/resolve.ts';
import { fileSource } from '../../src/yaml/source.ts';

const rootOf = (text, dialect = 'kustomize') => parseYaml(fileSource('a.yaml', text), dialect).documents[0];
const pathOf = (path) =>
  Array.isArray(path) ? path : path.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step));

function patches(text, ...changes) {
  const root = rootOf(text);
  const located = changes.map(({ path, ...change }) => ({ ...change, at: { root, path: pathOf(path) } }));
  return patchesFor(located, originOf(located[0].at));
}

function edited(text, ...changes) {
  const found = patches(text, ...changes);
  const set = new PatchSet();
  return found && set.add(found) ? set.apply(memoryTree({ 'a.yaml': text })).get('a.yaml') : undefined;
}

const set = (path, value) => ({ op: 'set', path, value });
const remove = (path) => ({ op: 'remove', path });
const rename = (path, to) => ({ op: 'rename', path, to });

test.each([
  ['unquotes a number', 'a: "2" # why\nb: 1\n', [set('a', 2)], 'a: 2 # why\nb: 1\n'],
  ['quotes a boolean', 'a: true\n', [set('a', 'true')], 'a: "true"\n'],
  ['quotes what only some dialects retype', 'a: x\n', [set('a', 'no')], 'a: "no"\n'],
  ['keeps the quote style', "a: 'x'\n", [set('a', 'y')], "a: 'y'\n"],
  ['leaves a URL plain', 'a: x\nb: [x]\n', [set('a', 'h/p?ref=1'), set('b.0', 'p?q')], 'a: h/p?ref=1\nb: ["p?q"]\n'],
  ['nests quotes', 'a: x\n', [set('a', '"x"')], `a: '"x"'\n`],
  ['fills an empty value', 'a:\nb: 1\n', [set('a', 2)], 'a: 2\nb: 1\n'],
  [
    'edits within a block',
    'e: | # c\n    - value: 1 # d\n\nb: 1\n',
    [set('e.0.value', '1')],
    'e: | # c\n    - value: "1" # d\n\nb: 1\n',
  ],
  ['edits within a quoted string', "e: 'k: 1'\n", [set('e.k', '1')], `e: 'k: "1"'\n`],
  [
    'edits two strings deep',
    'p: |\n  e: |\n    k: 1\n  z: 2\n',
    [set('p.e.k', '1')],
    'p: |\n  e: |\n    k: "1"\n  z: 2\n',
  ],
  [
    'turns a map into a block',
    'a: # c\n  k: v # d\n  l: w # e\nb: 1\n',
    [set('a', 'k: v # d\nl: w # e\n')],
    'a: | # c\n  k: v # d\n  l: w # e\nb: 1\n',
  ],
  ['indents a list that becomes a block', 'a:\n- k: v\n', [set('a', '- k: v\n')], 'a: |\n  - k: v\n'],
  ['turns a line into a block', 's:\n  a: "k: v" # c\n', [set('s.a', 'k: v\n')], 's:\n  a: | # c\n    k: v\n'],
  [
    'turns a folded block into a literal one',
    'a: >\n  k: v\n  l: w\n',
    [set('a', 'k: v\nl: w\n')],
    'a: |\n  k: v\n  l: w\n',
  ],
  ['gives a stripped block its newline', 'a: |-\n  k: v\n', [set('a', 'k: v\n')], 'a: |\n  k: v\n'],
  ['ends the file for a block', 'a: |\n  k: v', [set('a', 'k: v\n')], 'a: |\n  k: v\n'],
  ['leaves an unended file so', 'a: |\n  k: 1', [set('a.k', '1')], 'a: |\n  k: "1"'],
  ['turns a block into a map', 'a: |\n  k: v\nb: 1\n', [set('a', { k: 'v' })], 'a:\n  k: v\nb: 1\n'],
  ['turns a list item into a map', 'a:\n  - x\n', [set('a.0', { k: 'x', l: 1 })], 'a:\n  - k: x\n    l: 1\n'],
  ['turns a list item into a string', 'a:\n  - k: x\n  - y\n', [set('a.0', 'x')], 'a:\n  - x\n  - y\n'],
  ['adds a key', 's:\n   a: 1 # c\nb: 1\n', [set('s.n.m', 2)], 's:\n   a: 1 # c\n   "n":\n     m: 2\nb: 1\n'],
  ['adds a key within brackets', 's: {a: 1}\n', [set('s.b', 'x')], 's: {a: 1, b: x}\n'],
  ['appends to a list', 'l:\n- a: 1\n  b: 2\n', [set('l.1', { a: 3 })], 'l:\n- a: 1\n  b: 2\n- a: 3\n'],
  ['removes a key', 's:\n  a:\n    b: 1\n  # about c\n  c: 2\n', [remove('s.a')], 's:\n  # about c\n  c: 2\n'],
  ['removes the first key of an item', '- a: 1\n  b: 2\n', [remove('0.a')], '- b: 2\n'],
  ['removes within brackets', 'a: [1, 2, 3]\n', [remove('a.2')], 'a: [1, 2]\n'],
  ['removes the last line', 'a: 1\nb: 2\n', [remove('b')], 'a: 1\n'],
  ['renames and sets at once', 'a: "1"\n', [rename('a', 'b'), set('a', 1)], 'b: 1\n'],
  ['keeps CRLF and the BOM', '\uFEFFa: "k: v"\r\nb: 1\r\n', [set('a', 'k: v\n')], '\uFEFFa: |\r\n  k: v\r\nb: 1\r\n'],
  ['edits an anchor, not its alias', 'a: &x "1"\nb: *x\n', [set('b', 1)], 'a: &x 1\nb: *x\n'],
  ['declines to drop a comment', 'a:\n  k: v # why\n  l: w\n', [set('a', 'x')], undefined],
  ['declines to drop a comment within a block', 'a: |\n  k=v # why\n  l=w\n', [set('a.k', 'v')], undefined],
])('%s', (_, text, changes, expected) => {
  expect(edited(text, ...changes)).toBe(expected);
});

test('a patch holds only the lines that change', () => {
  expect(patches('e: |\n  a: x\n  b: 1\n  c: y\n', set('e.b', '1'))).toEqual([
    { file: 'a.yaml', line: 3, endLine: 3, removed: ['  b: 1'], added: ['  b: "1"'] },
  ]);
});

test('whatever the layout, an edit gives the intended value and no other change', async () => {
  const scalar = fc.oneof(
    fc.constantFrom(
      '',
      'yes',
      '010',
      'a: b',
      '# x',
      'two\nlines\n',
      'two\nlines',
      ' lead',
      "it's",
      '"q"',
      '- x',
      '*',
      'a,b',
    ),
    fc.integer(),
    fc.boolean(),
    fc.constant(null),
  );
  const key = fc.constantFrom('a', 'b', 'c', 'd/e');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      scalar,
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), { noNullPrototype: true }),
    ),
  }));
  const layout = fc.record({
    indent: fc.integer({ min: 2, max: 4 }),
    indentSeq: fc.boolean(),
    collectionStyle: fc.constantFrom('block', 'block', 'flow'),
  });
  const pathsIn = (item, path) => [
    path,
    ...(item && typeof item === 'object'
      ? Object.entries(item).flatMap(([step, child]) =>
          pathsIn(child, [...path, Array.isArray(item) ? Number(step) : step]),
        )
      : []),
  ];
  await fc.assert(
    fc.property(
      value,
      value,
      layout,
      fc.nat(),
      fc.constantFrom('set', 'add', 'remove'),
      (old, fresh, options, pick, action) => {
        const text = stringify({ top: old, last: 1 }, { ...options, compat: 'yaml-1.1', lineWidth: 0 });
        const root = rootOf(text);
        fc.pre(root !== undefined); // the library misplaces an empty list without indentSeq
        const paths = pathsIn(old, ['top']);
        let path = paths[pick % paths.length];
        const node = nodeAt(root, path);
        if (action === 'add' && node.type !== 'scalar')
          path = [...path, node.type === 'list' ? node.items.length : 'z'];
        fc.pre(action !== 'remove' || Object.keys(nodeAt(root, path.slice(0, -1)).value).length > 1);
        const result = edited(text, action === 'remove' ? remove(path) : set(path, fresh));
        fc.pre(result !== undefined || !text.includes('#'));
        const expected = withNode(
          root,
          path,
          action === 'remove' ? undefined : generatedNode(fresh, root.origin),
        ).value;
        for (const dialect of ['kustomize', 'kubectl', 'ansible'])
          expect(rootOf(result, dialect)?.value, `${text}→\n${result}`).toEqual(expected);
      },
    ),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 1500) },
  );
});
