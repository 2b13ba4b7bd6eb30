import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { code } from '../../src/model/wording.ts';
import { markdownReport } from '../../src/report/markdown.ts';
import { codeBlock, inertMessage, inertText } from '../../src/report/markdown-text.ts';
import { sarifReport } from '../../src/report/sarif.ts';
import { terminalReport } from '../../src/report/terminal.ts';
import { workflowAnnotations } from '../../src/report/workflow.ts';

const finding = (fields = {}) => ({
  rule: 'some-rule',
  severity: 'error',
  message: 'It breaks.',
  file: 'my app/awx.yaml',
  line: 2,
  column: 6,
  endLine: 2,
  endColumn: 9,
  path: 'spec.a',
  installations: ['AWX awx'],
  fingerprint: 'f',
  excerpt: { line: 1, lines: ['spec:', '  a: "2"'] },
  fix: {
    title: 'Remove the quotes',
    patches: [{ file: 'my app/awx.yaml', line: 2, endLine: 2, removed: ['  a: "2"'], added: ['  a: 2'] }],
  },
  ...fields,
});
const reviewOf = (findings, fields = {}) => ({
  blocks: true,
  findings,
  existing: [],
  fixed: [],
  waived: [],
  installations: [],
  notChecked: [],
  notes: [],
  ...fields,
});
const PLAIN = { colour: false, columns: 80 };

test('the terminal shows a code frame and the patch', () => {
  expect(terminalReport(reviewOf([finding()]), PLAIN)).toBe(`my app/awx.yaml:2:6 error some-rule
  It breaks.

    1 | spec:
  > 2 |   a: "2"
      |      ^^^

  Fix: Remove the quotes.
    -  a: "2"
    +  a: 2

Blocked: 1 error. Run again with --fix to apply 1 fix.
`);
});

test('repository text cannot steer a terminal or a CI runner', () => {
  const hostile = finding({
    file: '::stop-commands::x',
    message: '\x1b[2J ##[error]x',
    excerpt: { line: 2, lines: ['\x1b]0;x\x07'] },
  });
  const report = terminalReport(reviewOf([hostile]), PLAIN);
  for (const live of ['\x1b', '\x07', '::stop', '##[']) expect(report).not.toContain(live);
});

test('workflow annotations escape their separators', () => {
  expect(workflowAnnotations(reviewOf([finding({ file: 'a,b:c', message: '100%\n::error::x' })]))).toBe(
    '::error file=a%2Cb%3Ac,line=2,endLine=2,title=some-rule::100%25%0A::error::x\n',
  );
});

test('SARIF carries the place and the fix', () => {
  const [result] = JSON.parse(sarifReport(reviewOf([finding({ severity: 'notice' })]), [], '1.0.0')).runs[0].results;
  expect(result).toMatchObject({
    level: 'note',
    locations: [{ physicalLocation: { artifactLocation: { uri: 'my%20app/awx.yaml' } } }],
  });
  expect(result.fixes[0].artifactChanges[0].replacements).toEqual([
    { deletedRegion: { startLine: 2, endLine: 2 }, insertedContent: { text: '  a: 2' } },
  ]);
});

test('Markdown keeps within its bytes, worst first, and counts what it leaves out', () => {
  const findings = Array.from({ length: 400 }, (_, index) =>
    finding({ message: `Número ${index} ${'é'.repeat(100)}` }),
  );
  const report = markdownReport(reviewOf(findings, { notChecked: [{ file: 'a.j2', reason: 'A template.' }] }), {
    maxBytes: 20_000,
  });
  expect(Buffer.byteLength(report)).toBeLessThanOrEqual(20_000);
  expect(report).toMatch(/Número 0 [\s\S]*_3\d\d more findings did not fit\._[\s\S]*`a\.j2`/);
});

test('text becomes no mention, link or markup', () => {
  expect(inertText('@bob #1 <b> [a](b) www.x.y http://x')).toBe(
    '@\u200Bbob #\u200B1 \\<b\\> \\[a\\](b) www.\u200Bx.y http:\u200B//x',
  );
  expect(codeBlock(['```', '@bob'], 'diff')).toBe('````diff\n```\n@bob\n````');
});

test('whatever a value holds, it stays within one code span', async () => {
  const value = fc.string({ unit: fc.constantFrom('`', '``', '\n', ' ', '@bob', '<b>', '\\', '\r') });
  await fc.assert(
    fc.property(value, (text) => {
      expect(code(text)).not.toMatch(/[\r\n]/);
      expect(inertMessage(`<a ${code(text)} b>`)).toBe(`\\<a ${code(text)} b\\>`);
    }),
    { seed: 1, numRuns: 500 },
  );
});
