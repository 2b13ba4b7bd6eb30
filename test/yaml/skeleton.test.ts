import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { visit } from 'yaml';
import { compose } from '../../src/yaml/lenient.ts';
import { composeFromSkeleton } from '../../src/yaml/skeleton.ts';

/** All that a reader can learn from a composition. */
function contentsOf({ documents, error, originalOffset, textOf }) {
  const seen = [error?.code];
  for (const document of documents) {
    visit(document, {
      Node: (role, node) => {
        const span = node.range.slice(0, 2).map(originalOffset);
        seen.push([role, span, node.type, node.flow, node.tag, node.anchor, node.type && textOf(node)]);
      },
    });
  }
  return seen;
}

test('texts that differ only in their words are parsed once', () => {
  const one = composeFromSkeleton('name: a\nnote: | # b\n  two c\n');
  const text = 'namespace: site-12.example.com/x\nxx: | # xylophone\n  0644 yes\n';
  const other = composeFromSkeleton(text);
  expect(other?.documents).toBe(one?.documents);
  expect(contentsOf(other)).toEqual(contentsOf(compose(text)));
});

test.each([
  ['an escape', 'a: "b\\nc"'],
  ['an anchor', 'a: &one 1\nb: *one'],
  ['a tag', 'a: !!str 1'],
  ['a directive', '%YAML 1.1\n---\na: 1'],
  ['an indentation indicator', 'a: |2\n    b\n'],
  ['a key that is too long', `${'k'.repeat(1100)}: 1`],
  ['an error', 'a: b: c'],
])('a text with %s is parsed as it is', (_, text) => {
  expect(composeFromSkeleton(text)).toBeUndefined();
});

test('a skeleton with its words put back reads as the text itself', async () => {
  const word = fc.constantFrom('x', 'key', 'a-b.c/d', '12', '_', 'xx.', 'é', '../up', '-1', '<<', '~');
  const mark = fc.constantFrom(...'[]{},"\'?:-.#|>\t ', '| # note', '>-', '|+', '---', '...', '"q r"', "'s''t'");
  const line = fc.tuple(
    fc.constantFrom('', '', '  ', '  ', '    '),
    fc.constantFrom('', '- ', 'name: ', 'name: ', '- item: ', 'long_key:'),
    fc.array(fc.oneof(word, word, mark), { maxLength: 3 }).map((parts) => parts.join('')),
  );
  const texts = await fc.sample(fc.array(line, { maxLength: 5 }), { seed: 7, numRuns: 4000 });
  let compared = 0;
  for (const text of texts.map((lines) => lines.map((parts) => parts.join('')).join('\n'))) {
    const composition = composeFromSkeleton(text);
    if (!composition) continue;
    compared += 1;
    expect(contentsOf(composition), text).toEqual(contentsOf(compose(text)));
  }
  expect(compared).toBeGreaterThan(1000);
});
