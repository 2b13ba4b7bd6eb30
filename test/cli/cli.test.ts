import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { directoryWith } from '../support/disk.ts';
import { exampleFiles } from '../support/repository.ts';

const CLEAN = exampleFiles({ spec: 'web_replicas: 2' });
const BROKEN = exampleFiles({ spec: 'web_replicas: "2"' });
const findingsOf = ({ stdout }) => JSON.parse(stdout).findings.map(({ file, line }) => `${file}:${line}`);

test('check blocks, --fix repairs, and check then passes', () => {
  const { run, read } = directoryWith(BROKEN);
  expect(run(['check'])).toMatchObject({ status: 1, stdout: expect.stringContaining('awx.yaml:6:17 error') });
  expect(run(['check', '--fix'])).toMatchObject({ status: 0, stdout: expect.stringContaining('Applied') });
  expect(read('awx.yaml')).toBe(CLEAN['awx.yaml']);
});

test('--fix writes through a link and keeps it', () => {
  const { root, run, read } = directoryWith({
    'kustomization.yaml': BROKEN['kustomization.yaml'],
    'shared/real.txt': BROKEN['awx.yaml'],
  });
  symlinkSync('shared/real.txt', join(root, 'awx.yaml'));
  expect(run(['check', '--fix']).status).toBe(0);
  expect([read('shared/real.txt'), read('awx.yaml')]).toEqual([CLEAN['awx.yaml'], CLEAN['awx.yaml']]);
});

test('--base reviews the change, and diff shows what it renders', () => {
  const { run, write } = directoryWith(CLEAN).commit();
  write(exampleFiles({ spec: 'web_replicas: 3' }));
  expect(run(['check', '--base', 'main', '--format', 'markdown']).stdout).toMatch(/^## Passed[\s\S]*\+ {2}replicas: 3/);
  expect(run(['diff', '--base', 'main']).stdout).toMatch(/Deployment awx-web \(changed\)\n@@ spec\n/);
});

test('a directory within a checkout sees its bases, and reports paths from itself', () => {
  const overlay = (name) => ({ [`sites/${name}/kustomization.yaml`]: `namespace: ${name}\nresources: [../../base]\n` });
  const base = Object.fromEntries(Object.entries(BROKEN).map(([path, text]) => [`base/${path}`, text]));
  const result = directoryWith({ ...base, ...overlay('a'), ...overlay('b') })
    .commit()
    .run(['check', 'sites/a', '--format=json']);
  expect([findingsOf(result), JSON.parse(result.stdout).installations.length]).toEqual([['../../base/awx.yaml:6'], 1]);
});

test('render prints the same objects as YAML and as JSON', () => {
  const { run } = directoryWith(CLEAN);
  const [{ resources, operatorVersion }] = JSON.parse(run(['render', '--format', 'json']).stdout);
  expect(operatorVersion).toBe('2.19.1');
  expect(parseAllDocuments(run(['render']).stdout).map((document) => document.toJS())).toEqual(resources);
});

test('colour follows FORCE_COLOR and NO_COLOR', () => {
  const { run } = directoryWith(BROKEN);
  const environments = [{}, { FORCE_COLOR: '1' }, { FORCE_COLOR: '1', NO_COLOR: '1' }];
  expect(environments.map((env) => run(['check'], env).stdout.includes('\x1b['))).toEqual([false, true, false]);
});

test.each([
  [['chek'], 'Did you mean "check"?'],
  [['check', '--fromat', 'json'], 'Did you mean "--format"?'],
  [['check', '--format', 'xml'], '--format must be text, json'],
  [['check', '--base'], '--base needs a REF.'],
  [['check', 'nowhere'], 'nowhere does not exist.'],
  [['check', 'awx.yaml'], 'awx.yaml is a file.'],
  [['check', '--base', 'main'], 'not a git repository'],
  [['diff'], 'diff needs --base REF'],
  [['rules', 'invalid-pyton'], 'Did you mean "invalid-python"?'],
  [['test'], 'no cases to run'],
  [['schema', 'awx'], 'Did you mean "AWX"?'],
  [['schema', 'AWXMeshIngress', '--release', '1.0.0'], 'has no kind AWXMeshIngress'],
])('%j cannot run, and says why', (args, message) => {
  expect(directoryWith(CLEAN).run(args)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('help and rules explain themselves', () => {
  const { run } = directoryWith({});
  expect(run(['check', '--help']).stdout).toContain('--base REF');
  expect(run(['rules']).stdout).toMatch(/^invalid-python +error/m);
  expect(run(['rules', 'invalid-python']).stdout).toContain('TOWER_URL_BASE');
});

test("an editor's schema follows the release", () => {
  const { run } = directoryWith({});
  const resource = {
    apiVersion: 'awx.ansible.com/v1beta1',
    kind: 'AWX',
    metadata: { name: 'awx' },
    spec: { web_replicas: 2 },
  };
  const accepts = (args, value) =>
    new Ajv({ strict: false, validateFormats: false }).validate(JSON.parse(run(['schema', ...args]).stdout), value);
  expect([accepts(['AWX'], resource), accepts(['AWX', '--release', '1.0.0'], resource)]).toEqual([true, false]);
  expect([accepts(['config'], { exclude: ['a'] }), accepts(['config'], { exclud: ['a'] })]).toEqual([true, false]);
});

test('a slow reader gets the whole of a long report', () => {
  const fields = Array.from({ length: 300 }, (_, index) => `unheard_of_${index}: 1`);
  const { root } = directoryWith(exampleFiles({ spec: fields.join('\n') }));
  const pipeline =
    '"$0" dist/awx-policy-bot.cjs check "$1" --format json | { read -r first; sleep 0.2; echo "$first"; cat; }';
  const stdout = execFileSync('sh', ['-c', pipeline, process.execPath, root], { encoding: 'utf8' });
  expect(stdout.length).toBeGreaterThan(65_536); // What a pipe holds.
  expect(findingsOf({ stdout })).toHaveLength(fields.length);
});

test('the build leaves a code cache that this Node accepts', () => {
  const script = `import { readFileSync } from 'node:fs';
    import { createRequire } from 'node:module';
    import { loadCli } from './src/cli/code-cache.ts';
    const bundle = process.cwd() + '/dist/cli.cjs';
    console.log('%s', loadCli(bundle, createRequire(bundle), readFileSync('dist/cli.cache')).script.cachedDataRejected);`;
  expect(String(execFileSync(process.execPath, ['--import', 'tsx', '--input-type=module', '--eval', script]))).toBe(
    'false\n',
  );
});

test("rules and test know a repository's own policies", () => {
  const policy = (id, cases = '') =>
    `id: ${id}\nseverity: error\nkinds: [AWX]\npath: spec.no_log\nwhen: "!spec.no_log"\nmessage: Keep it on.\n${cases}`;
  const { run, write } = directoryWith({
    '.github/awx-policy.yml': 'policies: [".github/policies/*.yaml"]\n',
    '.github/policies/a.yaml': policy('quiet-log', 'fail: [{spec: {no_log: false}}]\npass: [{spec: {no_log: true}}]\n'),
    '.github/policies/b.yaml': policy('untested'),
  });
  expect(run(['rules', 'quiet-log']).stdout).toContain('Keep it on.');
  expect(run(['test'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/untested has no cases\n2 passed, 0 failed/),
  });
  write({ '.github/policies/b.yaml': policy('wrong', 'fail: [{spec: {no_log: true}}]\n') });
  expect(run(['test'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/\.yaml:\d+`: .*\n2 passed, 1 failed/),
  });
});
