import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Git } from '../../scripts/stand-in/git.ts';
import { suggestionIn } from '../../scripts/stand-in/repository.ts';
import { acceptancesIn, blockingIn } from '../../src/github/acceptance.ts';
import { resultOf } from '../../src/github/check-result.ts';
import { labelOf } from '../../src/github/check-runs.ts';
import { planComments } from '../../src/github/comment-plan.ts';
import { hunksOf } from '../../src/github/comparison.ts';
import { marked, markerOf } from '../../src/github/marker.ts';
import { isSettled } from '../../src/github/standing.ts';
import { code } from '../../src/model/wording.ts';

const finding = (more = {}) => ({
  rule: 'some-rule',
  severity: 'error',
  message: 'It breaks.',
  file: 'awx.yaml',
  line: 5,
  endLine: 5,
  installations: [],
  fingerprint: 'f1',
  ...more,
});
const patch = (line, endLine, added = ['new']) => ({ file: 'awx.yaml', line, endLine, removed: ['old'], added });
const fix = (...patches) => ({ fix: { title: 'Mend it', patches } });
const reviewOf = (findings, more = {}) => ({
  blocks: true,
  findings,
  ...Object.fromEntries(
    ['existing', 'fixed', 'waived', 'installations', 'notChecked', 'notes'].map((key) => [key, []]),
  ),
  ...more,
});
const HUNKS = new Map([['awx.yaml', hunksOf('@@ -1,7 +3,5 @@ spec:\n x\n@@ -20 +20 @@\n y')]]);
const plan = (review, threads = []) =>
  planComments(review, { checkName: 'AWX policy', head: 'abc', threads, hunks: HUNKS });
const commentFor = (more) => plan(reviewOf([finding(more)])).review?.comments[0];
const thread = (more = {}) => ({
  commentId: 'c1',
  body: commentFor({}).body,
  fingerprint: 'f1',
  file: 'awx.yaml',
  commit: 'old',
  ...more,
});

describe('comments', () => {
  test.each([
    ['one line', fix(patch(5, 5)), { line: 5 }, ['new']],
    ['a range', fix(patch(4, 7)), { start_line: 4, line: 7 }, ['new']],
    ['a deletion', fix(patch(5, 5, [])), { line: 5 }, []],
    ['a line with a fence', fix(patch(5, 5, ['```', 'a'])), { line: 5 }, ['```', 'a']],
    ['a range across hunks', fix(patch(7, 20)), { line: 5 }, undefined],
    ['two patches', fix(patch(4, 4), patch(6, 6)), { line: 5 }, undefined],
    ['a patch that would show a credential', fix(), { line: 5 }, undefined],
  ])('a fix of %s', (_, more, anchor, suggested) => {
    const { body, ...place } = commentFor(more);
    expect([place, suggestionIn({ body })]).toEqual([{ path: 'awx.yaml', ...anchor }, suggested]);
  });

  test.each([
    ['outside the hunks', { line: 8, endLine: 8 }],
    ['in a file with no patch', { file: 'other.yaml' }],
    ['near a credential', { nearCredential: true }],
    ['that is a notice', { severity: 'notice', ...fix(patch(5, 5)) }],
    ['that is a warning with no suggestion', { severity: 'warning' }],
    ['whose comment would be too long', fix(patch(5, 5, ['é'.repeat(31_000)]))],
  ])('a finding %s gets none', (_, more) => {
    expect(commentFor(more)).toBeUndefined();
  });

  test('a commit gets one review at most', () => {
    expect(plan(reviewOf([finding({ fingerprint: 'f2' })]), [thread({ commit: 'abc' })]).review).toBeUndefined();
  });

  test('a waived finding is not called fixed, and a gap alone does not keep a comment open', () => {
    expect(plan(reviewOf([], { waived: [finding()] }), [thread()]).retirements[0].body).toContain('No longer blocks');
    expect(plan(reviewOf([], { notChecked: [{ file: 'awx.yaml' }] }), [thread()]).retirements).toHaveLength(1);
  });

  test('text from the repository cannot mention anyone or forge a marker', () => {
    const forged = marked({ finding: 'other', fixed: 1 }, '');
    const { body } = commentFor({ message: `@someone wrote ${code(forged)} <img src=x>.` });
    expect(Object.fromEntries(markerOf(body))).toEqual({ v: '1', check: 'AWX policy', finding: 'f1', commit: 'abc' });
    expect(body).not.toMatch(/@someone|[^\\]<img/);
    expect(markerOf(`Quoted: ${forged}`).size).toBe(0);
  });

  test('the hunks read from a patch are those that it was made of', async () => {
    const text = fc.array(fc.constantFrom('a', 'b', 'c', '@@ -1 +900,2 @@', 'd\r@@ -1 +800 @@'), {
      maxLength: 40,
      size: 'max',
    });
    const property = fc.property(text, text, (before, after) => {
      const git = new Git();
      const [from, to] = [before, after].map((lines) => git.commit(undefined, { file: lines.join('\n') }));
      for (const { patch, hunks } of git.diff(from, to)) {
        const expected = hunks.filter(([line, endLine]) => line <= endLine);
        expect(hunksOf(patch).map(({ line, endLine }) => [line, endLine])).toEqual(expected);
      }
    });
    await fc.assert(property, { seed: 2 });
  });
});

describe('stored formats', () => {
  test('any text survives in a marker', async () => {
    const property = fc.property(fc.oneof(fc.string({ unit: 'grapheme' }), fc.constant(' --> ')), (check) => {
      expect(markerOf(marked({ check }, 'text')).get('check')).toBe(check);
    });
    await fc.assert(property, { seed: 3 });
  });

  test('version 1 reads as it was written, and a later version with more keys reads too', () => {
    expect(labelOf('v=1&pull=7&scope=s&ask=a&retry=1')).toEqual({ pull: 7, scope: 's', ask: 'a', retry: true });
    expect(labelOf('v=2&pull=7&scope=s&more=x')).toMatchObject({ pull: 7, scope: 's' });
    const run = {
      output: { text: '<!-- awx-policy-bot v=1&accepted=dev+2027-01-02T00%3A00%3A00Z+r1+r2&blocking=r3+r4 -->' },
    };
    expect(acceptancesIn([run])).toEqual([{ login: 'dev', at: '2027-01-02T00:00:00Z', risks: ['r1', 'r2'] }]);
    expect(blockingIn(run)).toEqual(['r3', 'r4']);
  });
});

describe('the check', () => {
  test.each([
    [1, 3000],
    [1, 3001],
    [30, 100],
  ])('of %i pull requests with %i errors each fits in its limits', (pulls, count) => {
    const findings = Array.from({ length: count }, (_, n) =>
      finding({ fingerprint: `f${n}`, message: '語'.repeat(200) }),
    );
    const verdicts = Array.from({ length: pulls }, (_, n) => ({
      subject: { pull: n + 1, baseBranch: 'main' },
      review: reviewOf(findings),
      acceptedErrors: 0,
    }));
    const { output, annotations, buttons } = resultOf(verdicts, {
      inline: new Set(),
      accepted: [],
      offersButton: true,
    });
    for (const text of [output.summary, output.text]) expect(Buffer.byteLength(text)).toBeLessThanOrEqual(65_535);
    expect(output.summary).toContain('did not fit');
    expect([annotations.length, Boolean(buttons)]).toEqual([Math.min(count, 500), pulls * count <= 3000]);
  });

  const run = (more = {}) => ({ pull: 1, scope: 's', isCompleted: true, ...more });
  const failedTries = (count) => Array(count).fill(run({ retry: true }));

  test.each([
    ['no run', [], false],
    ['a verdict', [run()], true],
    ['a run in progress', [run(), run({ isCompleted: false })], false],
    ['a verdict for another base', [run({ scope: 'other' }), run()], false],
    ["only another pull request's verdict", [run({ pull: 2 })], false],
    ['a verdict, then an outage', [...failedTries(4), run()], false],
    ['five outages in a row', failedTries(5), true],
  ])('with %s', (_, runs, settled) => {
    expect(isSettled(runs, { pull: 1, scope: 's' })).toBe(settled);
    expect(isSettled(runs, { pull: 1, scope: 's', ask: 'new' })).toBe(false);
  });
});
