import { describe, expect, test } from 'vitest';
import { SEVERITY_RANK } from '../../src/model/problem.ts';
import { jsonReport } from '../../src/report/json.ts';
import { terminalReport } from '../../src/report/terminal.ts';
import { hasProgram } from '../support/programs.ts';
import { recorded } from '../support/recordings.ts';
import { fixFiles, renderFiles, reviewFiles } from '../support/repository.ts';
import { alignedWith, essence } from './shape.ts';

const resourcesOf = (files) => renderFiles(files).flatMap(({ resources }) => resources);
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error');

function expectShape(actual, wanted) {
  const expected = essence(wanted) ?? [];
  expect(alignedWith(expected, essence(actual) ?? [])).toEqual(expected);
}

function expectFinding(review, { finding, alone }) {
  const isInPlace = ({ file, line }) =>
    !finding.at || finding.at.some((at) => at.file === file && line >= at.lines[0] && line <= at.lines[1]);
  const hits = review.findings.filter(
    (each) => isInPlace(each) && SEVERITY_RANK[each.severity] >= SEVERITY_RANK[finding.severity],
  );
  expect(hits).not.toEqual([]);
  if (alone)
    expect(errorsOf(review).filter((each) => !isInPlace(each) && each.file !== 'kustomization.yaml')).toEqual([]);
  return hits;
}

function replay({ files, base, fixed, expect: wanted }) {
  const review = reviewFiles(files, base);
  if (wanted.blocks === false) expect(errorsOf(review)).toEqual([]);
  if (wanted.blocks) expect(review.blocks).toBe(true);
  const hits = wanted.finding ? expectFinding(review, wanted) : [];

  const rendered = renderFiles(files);
  if (wanted.resources) expectShape(resourcesOf(files), wanted.resources);
  if (wanted.installations) {
    const fields = Object.fromEntries(wanted.installations.flatMap(Object.keys).map((key) => [key, '<any>']));
    const found = rendered.filter(({ kind }) => kind === 'AWX' || kind === 'EDA');
    expectShape(
      found.map((each) => Object.fromEntries(Object.keys(fields).map((key) => [key, each[key]]))),
      wanted.installations.map((each) => ({ ...fields, ...each })),
    );
  }
  const printed =
    jsonReport(review) + terminalReport(review, { colour: false, columns: 999 }) + JSON.stringify(rendered);
  expect(printed).not.toMatch(/example-(value|key)|ZXhhbXBsZS12YWx1/);

  if (fixed) {
    const corrected = reviewFiles(fixed, base);
    expect(errorsOf(corrected)).toEqual([]);
    const labelOf = ({ rule, severity }) => `${severity} ${rule}`;
    if (hits.length) expect(corrected.findings.map(labelOf)).not.toEqual(expect.arrayContaining(hits.map(labelOf)));
  }
  if (wanted.afterFix) {
    const repaired = fixFiles(files, base);
    expect(errorsOf(reviewFiles(repaired, base))).toEqual([]);
    expect(JSON.stringify(resourcesOf(repaired))).toMatch(new RegExp(wanted.afterFix));
  }
}

describe.each(['render', 'faults', 'layouts', 'founding', 'reports'])('%s', (group) => {
  for (const [name, recording] of recorded(group)) {
    const needsHelm = Object.keys(recording.files).some((path) => /(^|\/)templates\//.test(path));
    test.skipIf(needsHelm && !hasProgram('helm'))(name, () => replay(recording));
  }
});
