import { describe, expect, test } from 'vitest';
import { builtInRules } from '../../src/policy/built-in.ts';
import { reviewExample } from '../../src/review/example.ts';
import { NOW } from '../support/repository.ts';

const rulesReported = (example) => reviewExample(example, NOW).findings.map(({ rule }) => rule);

test('ids are unique', () => {
  const ids = builtInRules().map(({ id }) => id);
  expect(ids.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
});

describe.each(builtInRules().map((rule) => [rule.id, rule]))('%s', (id, { bad, good, summary, explanation }) => {
  test('is documented, with examples', () => {
    expect([summary, explanation, bad, good].every(({ length }) => length > 0)).toBe(true);
  });
  test.each(bad)('reports bad example %#', (example) => expect(rulesReported(example)).toContain(id));
  test.each(good)('accepts good example %#', (example) => expect(rulesReported(example)).not.toContain(id));
});
