import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseEmbedded, parseYaml } from '../../src/yaml/parse.ts';
import { originOf, spellingOf } from '../../src/yaml/resolve.ts';
import { Series } from '../../src/yaml/series.ts';
import { fileSource, locationOf } from '../../src/yaml/source.ts';

const parse = (text, dialect = 'kustomize') => parseYaml(fileSource('a.yaml', text), dialect);
const read = (text, dialect?) => parse(text, dialect).documents[0]?.value;
const locate = (text, path, extra = {}) => locationOf(originOf({ root: parse(text).documents[0], path, ...extra }));

test.each([
  ['yes', 'yes', true, true],
  ['n', 'n', false, 'n'],
  ['True', true, true, true],
  ['~', null, null, null],
  ['0644', 420, 420, 420],
  ['0o17', 15, 15, '0o17'],
  ['089', 89, 89, '089'],
  ['1_000', 1000, 1000, 1000],
  ['1:30', '1:30', '1:30', 90],
  ['1e3', 1000, 1000, '1e3'],
  ['24.10', 24.1, 24.1, 24.1],
  ['2.19.1', '2.19.1', '2.19.1', '2.19.1'],
  ['"yes"', 'yes', 'yes', 'yes'],
  ['!!str 1', '1', '1', '1'],
  ['|\n  last line', 'last line', 'last line\n', 'last line'],
])('%s in each dialect', (text, ...expected) => {
  expect(['kustomize', 'kubectl', 'ansible'].map((dialect) => read(`a: ${text}`, dialect).a)).toEqual(expected);
});

test('a file as people save it reads like a clean one', () => {
  const clean = 'a: |\n  x\n  y\nb: [1]\n';
  const saved = `\uFEFF---\n# nothing\n---\n${clean.replace(/^(?=.)/gm, '   ')}---\n`.replaceAll('\n', '\r\n');
  expect(parse(saved).documents.map(({ value }) => value)).toEqual([read(clean)]);
});

test('quoted and bracketed text need not be indented, as the tools do not ask for it', () => {
  const text = `spec:\n  a: '{\n"k": 1\n}'\n  b: [\n  1,\n  2\n]\n  c: "x"#c\n  d: 4\n`;
  expect(read(text)).toEqual({ spec: { a: '{ "k": 1 }', b: [1, 2], c: 'x', d: 4 } });
  expect(locate(text, ['spec', 'd'])).toMatchObject({ line: 10, column: 6 });
});

test('anchors and merge keys resolve', () => {
  expect(read('a: &x {p: 1, q: 2}\nb:\n  q: 3\n  <<: *x\n').b).toEqual({ p: 1, q: 3 });
});

test('a key named __proto__ is only a key', () => {
  const value = read('__proto__: {polluted: true}');
  expect([Object.keys(value), value.polluted]).toEqual([['__proto__'], undefined]);
});

test('duplicates are listed, and the last one counts', () => {
  const { documents, duplicates } = parse('a: 1\na: 2\n');
  expect([documents[0].value, duplicates.map(({ name }) => name)]).toEqual([{ a: 2 }, ['a']]);
});

test('a bare {{ x }} is text in a file, and an error to PyYAML', () => {
  expect(read('a: {{ x }}')).toEqual({ a: '{{ x }}' });
  expect(parse('a: {{ x }}', 'ansible').error).toBeDefined();
});

test('PyYAML alone refuses a tab after a colon', () => {
  expect([read('a:\t1'), parse('a:\t1', 'ansible').error?.reason]).toEqual([{ a: 1 }, 'it has a tab outside quotes']);
  expect(read('a: "\t"\nb: |\n  \tx\n', 'ansible')).toEqual({ a: '\t', b: '\tx\n' });
});

describe('errors', () => {
  test.each([
    ['a:\n\tb: hunter2\n', 2],
    ['a: 1\nb: hunter2: [\n', 2],
    ['a: 1\nb: "hunter2\n', 2],
    ['a: *hunter2\n', 1],
    ['a: "\\qhunter2"\n', 1],
    ['a: |hunter2\n', 1],
  ])('%j is located and not quoted', (text, line) => {
    const { error } = parse(text);
    expect(locationOf(error.origin).line).toBe(line);
    expect(error.reason).not.toContain('hunter2');
  });

  test('blocks that overflow the stack are an error like any other', () => {
    expect(parse(`${'a: b '.repeat(12_000)}\n`).error).toBeDefined();
  });

  test('PyYAML alone refuses a bare =', () => {
    expect([read('a: ='), parse('a: =', 'ansible').error.reason]).toEqual([
      { a: '=' },
      expect.stringContaining('needs quotes'),
    ]);
  });

  test('strings within strings end at a depth', () => {
    let parsed = parse(Array.from({ length: 13 }, (_, depth) => `${' '.repeat(depth)}a: |\n`).join(''));
    while (!parsed.error) parsed = parseEmbedded(parsed.documents[0].entries.get('a').node, 'ansible');
    expect(parsed.error.reason).toMatch(/nested too deeply in strings/);
  });

  test('an alias bomb and deep nesting are refused', () => {
    const levels = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`);
    expect(parse(['k0: &a0 x', ...levels].join('\n')).error.reason).toMatch(/aliases/);
    expect(parse(`${'['.repeat(20_000)}${']'.repeat(20_000)}`).error.reason).toMatch(/nested/);
  });
});

describe('origins', () => {
  const text = 'spec:\n  env: | # note\n    - name: A\n\n      value: true\n  q: "x: 1\\ny: 2"\n  tag: 24.10\n';

  test('reach into a block string', () => {
    expect(locate(text, ['spec', 'env', 0, 'value'])).toMatchObject({ line: 5, column: 14, endLine: 5, endColumn: 18 });
  });

  test('reach into a quoted string', () => {
    expect(locate(text, ['spec', 'q', 'y'])).toMatchObject({ line: 6, column: 16 });
  });

  test('fall back to the key of the nearest parent', () => {
    expect(locate(text, ['spec', 'absent', 'deeper'])).toMatchObject({ line: 1, column: 1, endColumn: 5 });
  });

  test('follow an offset within a string', () => {
    expect(locate(text, ['spec', 'env'], { offset: 13 })).toMatchObject({ line: 5, column: 7 });
  });

  test('keep the spelling', () => {
    expect(spellingOf({ root: parse(text).documents[0], path: ['spec', 'tag'] })).toBe('24.10');
  });
});

test('each of a series of values reads back as itself', async () => {
  const key = fc.constantFrom('a', 'b', 'on', 'x: y', '');
  const { map } = fc.letrec((tie) => ({
    map: fc.dictionary(key, tie('value'), { minKeys: 1, maxKeys: 3, noNullPrototype: true }),
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('one', 'yes', 'two\nlines\n', ' led\n\nby a blank', 'kept\n\n', '', 1, null, [], {}),
      tie('map'),
      fc.array(tie('value'), { maxLength: 3 }),
    ),
  }));
  const property = fc.property(fc.array(map, { maxLength: 4 }), (values) => {
    const series = new Series();
    for (const value of values)
      expect(parseYaml({ file: '', text: series.write(value) }, 'kubectl').documents[0].value).toEqual(value);
  });
  await fc.assert(property, { seed: 3, numRuns: 300 });
});
