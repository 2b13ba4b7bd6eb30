import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse } from '../../src/python/analyse.ts';

test.each([
  '"text"',
  "'it\\'s'",
  '30.',
  '1_000',
  '0x1F',
  '00',
  '1e-3',
  'r"C:\\Users"',
  '"""two\nlines"""',
  '{\n"a": [1, 2],  # why\n}',
  'f(1, *a, k=2, **b)',
  '"a" "b"',
  '1; import os',
  'f"{1:>4}"',
])('Python accepts %s', (value) => {
  expect(analyse(`A = ${value}`).fault).toBeUndefined();
});

test.each([
  '',
  'https://awx.example.com',
  '/var/lib/awx',
  '10.0.0.1',
  '2.x',
  '0755',
  '2024-01-01',
  '"open',
  '"two\nlines"',
  '"C:\\Users"',
  'f(a=1, 2)',
  'f(a=1, a=2)',
  '{"a": 1',
  'two words',
  '*.example',
  '1 <> 2',
  '"a"\\',
  'b"é"',
])('Python refuses %s', (value) => {
  expect(analyse(`A = ${value}`).fault).toBeDefined();
});

test('only a name can be assigned to', () => {
  expect(analyse('A-B = 1').fault).toMatch(/not a name/);
  expect(analyse(`A${'-'.repeat(9000)}B = 1`).fault).toBeDefined();
  expect(analyse('A["b"].c = 1').fault).toBeUndefined();
});

test.each([
  ['A = true', ['true'], ['A']],
  ['A = awx.example.com', ['awx'], ['A']],
  ['A = A + [b]', ['A', 'b'], ['A']],
  ['A = f(key=value)', ['f', 'value'], ['A']],
  ['A = [x for x, y in z if y]', ['z'], ['A', 'x', 'y']],
  ['import a.b, c as d; A = a.e + d + c', ['c'], ['a', 'd', 'A']],
  ['from m import *; A = anything', [], ['*', 'A']],
  ['A["k"] = f"{x}"', ['A', 'x'], []],
])('names in %s', (source, read, defined) => {
  const analysis = analyse(source);
  expect(analysis.read.map(({ text }) => text)).toEqual(read);
  expect(analysis.defined).toEqual(defined);
});

test('any text is valid once it is a JSON string, and no text makes the analysis throw', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\'\\\n ()[]{}:=,.#a1é') });
  await fc.assert(
    fc.property(text, (value) => {
      analyse(`A = ${value}`);
      expect(analyse(`A = ${JSON.stringify(value)}`)).toEqual({ read: [], defined: ['A'] });
    }),
    { seed: 1, numRuns: 500 },
  );
});
