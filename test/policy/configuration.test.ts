import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadPolicy } from '../../src/policy/load.ts';
import { describeLoosening } from '../../src/policy/loosening.ts';
import { memoryTree } from '../../src/tree/memory.ts';
import { Workspace } from '../../src/workspace/workspace.ts';
import { exampleFiles, fixFiles, reviewFiles } from '../support/repository.ts';

const CONFIG = '.github/awx-policy.yml';
const policyOf = (text, files = {}) => loadPolicy(new Workspace(memoryTree({ [CONFIG]: text, ...files })));
const site = (spec, configuration) => exampleFiles({ spec, files: { [CONFIG]: configuration } });
const reported = (files, base?) => reviewFiles(files, base).findings.map(({ severity, rule }) => `${severity} ${rule}`);
const NOT_A_NAME = 'admin_password_secret: Not-A-Name';

describe('a mistake is reported on its line', () => {
  test.each([
    ['extends: recommended\nexclud: [old]', 2, 'Did you mean `exclude`?'],
    ['extends: prodution', 1, 'Did you mean `production`?'],
    ['rules:\n  downgrade: warning\n  storage-chnged: off', 3, 'Did you mean `storage-changed`?'],
    ['rules:\n  downgrade: false', 2, 'Write `off`, `notice`, `warning` or `error`.'],
    ['rules:\n  policy-failed: off', 2, 'cannot be changed'],
    ['exclude: archive/**', 1, 'must be a list'],
    ['operators:\n  awx: latest', 2, 'must be a release such as'],
    ['waivers:\n  - rule: downgrade', 2, 'needs the key `reason`'],
    ['waivers:\n  - rule: downgrade\n    reson: Lab', 3, 'Did you mean `reason`?'],
    ['waivers:\n  - rule: downgrade\n    reason: Lab\n    expires: 2027-02-30', 4, 'no such day'],
    ['clusters:\n  - platform: k3s\n  - facts: gone.json', 3, 'is not in the repository'],
    ['exclude: [a]\nexclude: [b]', 2, 'set twice'],
    ['exclude: [a]\n---\nextends: production', 3, 'Only the first document'],
    ['- extends', 1, 'must be a map'],
    ['extends: recommended\nrules: {', 2, 'not valid YAML'],
  ])('%j', (text, line, words) => {
    const { findings, blocks } = reviewFiles({ [CONFIG]: text });
    expect(findings).toMatchObject([
      { rule: 'invalid-configuration', file: CONFIG, line, message: expect.stringContaining(words) },
    ]);
    expect(blocks).toBe(true);
  });
});

test.each(['downgrad: warning', 'downgrade: warnign'])('%s gets a fix', (line) => {
  expect(fixFiles({ [CONFIG]: `rules:\n  ${line} # for now\n` })[CONFIG]).toBe(
    'rules:\n  downgrade: warning # for now\n',
  );
});

test.each(['', '# nothing yet\n', 'rules:\nwaivers:\n', '\uFEFFextends: recommended\r\n'])('%j is valid', (text) => {
  expect(policyOf(text).problems).toEqual([]);
});

test('the example in docs/configuration.md is valid', () => {
  const [, text] = /```yaml\n(.*?)```/s.exec(readFileSync('docs/configuration.md', 'utf8'));
  const files = { '.github/policies/none.yaml': '', 'clusters/prod/facts.json': '{"items": [{"kind": "Node"}]}' };
  expect(policyOf(text, files).problems).toEqual([]);
});

test('the file may end in .yaml, but not be there twice', () => {
  const other = { '.github/awx-policy.yaml': 'extends: production' };
  expect(loadPolicy(new Workspace(memoryTree(other))).rules.has('require-tls')).toBe(true);
  expect(policyOf('', other).problems).toHaveLength(1);
});

test('an entry with a mistake is left out whole, and the rest applies', () => {
  const policy = policyOf(`extends: production
waivers:
  - {rule: downgrade, path: [lab], reason: Lab}
  - {rule: require-tls, reason: Inside only}`);
  expect(policy.waivers.map(({ rule }) => rule)).toEqual(['require-tls']);
  expect(policy.rules.has('require-tls')).toBe(true);
});

test('no document makes loading throw', async () => {
  const key = fc.constantFrom(
    'extends',
    'exclude',
    'operators',
    'rules',
    'policies',
    'waivers',
    'clusters',
    'paths',
    'rule',
    'reason',
    'facts',
    'kubernetes',
    'id',
    'path',
    'when',
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.constantFrom('p.yaml', '**', '[', '!'),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(key, tie('value'), { maxKeys: 3 }),
    ),
  }));
  const property = fc.property(fc.dictionary(key, value), value, (configuration, other) => {
    const policy = policyOf(JSON.stringify(configuration), { 'p.yaml': JSON.stringify(other) });
    expect(policy.rules.has('invalid-configuration')).toBe(true);
    expect(describeLoosening(policy, policy)).toEqual([]);
  });
  await fc.assert(property, { seed: 5, numRuns: 300 });
});

test('a severity lowers, raises, removes or adds a rule', () => {
  expect(reported(site(NOT_A_NAME, 'rules: {not-a-secret-name: notice}'))).toEqual(['notice not-a-secret-name']);
  expect(reported(site(NOT_A_NAME, 'rules: {not-a-secret-name: off}'))).toEqual([]);
  expect(reported(site('postgres_storage_class: gp3', 'rules: {postgres-volume-permissions: error}'))).toEqual([
    'error postgres-volume-permissions',
  ]);
  expect(reported(site('no_log: false', ''))).toEqual([]);
  expect(reported(site('no_log: false', 'rules: {require-no-log: warning}'))).toEqual(['warning require-no-log']);
});

test.each([
  [['archive'], ['archive/a/b.yaml'], ['archived/a.yaml']],
  [['./archive/'], ['archive/.hidden.yaml'], ['a/archive/b.yaml']],
  [['**/*.old.yaml'], ['a.old.yaml', 'a/b.old.yaml'], ['a.yaml']],
  [['sites/**', '!sites/prod'], ['sites/lab/a.yaml'], ['sites/prod/a.yaml', 'other.yaml']],
  [['!sites/prod'], [], ['other.yaml']],
  [['old (copy)/**'], ['old (copy)/a.yaml'], ['old copy/a.yaml']],
])('exclude %j', (globs, excluded, kept) => {
  const { excludes } = policyOf(`exclude: ${JSON.stringify(globs)}`);
  expect([...excluded, ...kept].filter(excludes)).toEqual(excluded);
});

test('a pull request is judged by the base, and told what it would loosen', () => {
  const { findings, notes } = reviewFiles(site(NOT_A_NAME, 'rules: {not-a-secret-name: off}'), site('', ''));
  expect(findings.map(({ rule }) => rule)).toContain('not-a-secret-name');
  expect(notes).toEqual(['Once merged, this change turns off `not-a-secret-name`.']);
});

test('a pull request that repairs the configuration passes, and any other does not', () => {
  const broken = site('', 'extend: recommended');
  expect(reported(site('', 'extends: recommended'), broken)).toEqual([]);
  expect(reported(site('web_replicas: 2', 'extend: recommended'), broken)).toEqual(['error invalid-configuration']);
});

describe('loosening', () => {
  const waiver = (more) => `waivers: [{rule: downgrade, reason: Lab, ${more}}]`;
  test.each([
    ['extends: production', '', /turns off .*`require-tls`/],
    ['', 'rules: {downgrade: warning}', /lowers `downgrade` from error to warning/],
    ['exclude: [a]', 'exclude: [a, b]', /stops reviewing `b`\./],
    ['exclude: [a, "!a/b"]', 'exclude: [a]', /stops reviewing `a\/b`/],
    ['exclude: [a, "!a/b"]', 'exclude: ["!a/b", a]', /stops reviewing `a`/],
    ['', waiver('paths: [lab]'), /waives `downgrade` in `lab` with no expiry/],
    [waiver('expires: 2027-01-01'), waiver('expires: 2028-01-01'), /everywhere until 2028-01-01/],
    ['operators: {awx: 2.19.1}', '', /stops taking 2.19.1/],
    ['clusters: [{addons: [kubevirt]}]', 'clusters: [{addons: []}]', /what is known of the cluster/],
    [
      'clusters: [{addons: [kubevirt]}]',
      'clusters: [{addons: [kubevirt]}, {paths: [prod]}]',
      /what is known of the cluster for `prod`/,
    ],
  ])('from %j to %j', (before, after, sentence) => {
    expect(describeLoosening(policyOf(before), policyOf(after))).toEqual([expect.stringMatching(sentence)]);
  });

  test.each([
    ['', 'extends: production'],
    ['exclude: [a, b]', 'exclude: [a]'],
    [waiver('expires: 2028-01-01'), waiver('expires: 2027-01-01, paths: [lab]')],
    ['', 'clusters: [{platform: k3s}]'],
  ])('from %j to %j is none', (before, after) => {
    expect(describeLoosening(policyOf(before), policyOf(after))).toEqual([]);
  });
});
