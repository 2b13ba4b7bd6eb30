import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bindingsAt } from '../../src/policy/bindings.ts';
import { runPolicyCases } from '../../src/policy/cases.ts';
import { loadPolicy } from '../../src/policy/load.ts';
import { evaluate } from '../../src/review/evaluate.ts';
import { reviewExample } from '../../src/review/example.ts';
import { survey } from '../../src/review/survey.ts';
import { memoryTree } from '../../src/tree/memory.ts';
import { Workspace } from '../../src/workspace/workspace.ts';
import { formatBlock } from '../../src/yaml/format.ts';
import { exampleFiles, fixFiles, NOW, reviewFiles } from '../support/repository.ts';

const FILE = '.github/policies/team.yaml';
const BASIC = {
  id: 'team',
  severity: 'warning',
  kinds: ['AWX'],
  path: 'spec.web_replicas',
  when: 'true',
  message: 'No.',
};
const setUp = (policy) => ({
  '.github/awx-policy.yml': 'policies: [".github/policies/*.yaml"]\n',
  [FILE]: typeof policy === 'string' ? policy : formatBlock({ ...BASIC, ...policy }),
});
const site = (policy, spec = '', more = {}) =>
  exampleFiles({ spec, ...more, files: { ...setUp(policy), ...more.files } });
const findings = (...args) => reviewFiles(site(...args)).findings;
const casesOf = (policy) =>
  runPolicyCases(loadPolicy(new Workspace(memoryTree(setUp(policy)))), (example) => reviewExample(example, NOW));

test('each item of a list is judged on its own line, and fixed', () => {
  const policy = {
    path: 'spec.ingress_hosts[*].hostname',
    when: '!value.endsWith(".example.com")',
    message: '{{ value }} is not ours.',
    fix: { title: 'Use our domain', set: { '.': '{{ value.split(".")[0] }}.example.com' } },
  };
  const spec = 'ingress_type: ingress\ningress_hosts:\n  - hostname: a.example.com\n  - hostname: b.example.org';
  expect(findings(policy, spec)).toMatchObject([
    { rule: 'team', severity: 'warning', line: 9, message: '`b.example.org` is not ours.' },
  ]);
  expect(fixFiles(site(policy, spec))['awx.yaml']).toContain('hostname: b.example.com');
});

test.each([
  'spec.replicas + 1 == 2 && value == null && key == "web_replicas"',
  'resource.metadata.namespace == "awx" && !has(resource.spec.replicas)',
  'objects.exists(o, o.kind == "Deployment" && o.metadata.name == "awx-web")',
  'containers.exists(c, c.workload == "awx-task" && !c.init && pinned(c.image))',
  'release.version == "2.19.1" && compareVersions(release.version, "2.9.0") == 1 && "no_log" in release.fields',
  'cluster.platform == "kubernetes" && database.managed && database.version == 15 && before == null',
  'quantity("1Gi") > quantity("1G") && yaml("a: yes").a',
])('a policy sees that %s', (when) => {
  expect(findings({ when }).map(({ rule }) => rule)).toEqual(['team']);
});

test('a policy sees the state before the change', () => {
  const policy = { when: 'before != null && value < before.spec.web_replicas' };
  const change = (from, to) =>
    reviewFiles(site(policy, `web_replicas: ${to}`), site(policy, `web_replicas: ${from}`)).findings;
  expect(change(3, 2)).toMatchObject([{ rule: 'team' }]);
  expect(change(2, 3)).toEqual([]);
});

test.each([{ kinds: ['EDA'] }, { releases: { before: '2.19.1' } }, { platforms: ['openshift'] }, { onlyIfSet: true }])(
  '%j leaves a plain AWX alone',
  (filter) => {
    expect(findings(filter)).toEqual([]);
  },
);

test('a conclusion from a placeholder is not an error', () => {
  const policy = { severity: 'error', when: 'spec.admin_user != "admin"' };
  expect(findings(policy, 'admin_user: ${USER}')).toMatchObject([{ rule: 'team', severity: 'warning' }]);
});

describe('an invalid policy blocks', () => {
  test.each([
    [{ when: 'spec.a +' }, 'not a valid CEL expression'],
    [{ when: 'sepc.a' }, 'Unknown variable'],
    [{ message: '{{ nothing }}' }, 'Unknown variable'],
    [{ path: 'web_replicas' }, 'not a path from the root'],
    [{ path: 'spec..a' }, 'not a path from the root'],
    [{ kinds: ['awx'] }, 'Did you mean `AWX`?'],
    [{ id: 'downgrade' }, 'Another rule has the id'],
    [{ when: undefined }, 'needs `when`'],
    [{ releases: { since: '2.0.0', before: '1.0.0' } }, 'No release is in this range'],
    [{ fix: { title: 'Set it', set: { replicas: 1 } } }, 'not a path from the root'],
    [{ platforms: ['OpenShift'] }, 'lower case'],
    ['id: [', 'not valid YAML'],
  ])('%j', (policy, words) => {
    expect(findings(policy)).toMatchObject([
      { rule: 'invalid-policy', severity: 'error', file: FILE, message: expect.stringContaining(words) },
    ]);
  });
});

describe('a policy that cannot be evaluated blocks, whatever its own severity', () => {
  const digits = '[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]';
  const endless = [...'abcdefghi'].reduce((inner, name) => `${digits}.all(${name}, ${inner})`, 'true');
  test.each([
    ['spec.absent == 1', 'absent'],
    ['spec.replicas', 'neither true nor false'],
    ['quantity("much") > 1.0', 'not a quantity'],
    [endless, 'runs too long'],
  ])('case %#', (when, words) => {
    expect(findings({ severity: 'notice', when })).toMatchObject([
      { rule: 'policy-failed', severity: 'error', message: expect.stringContaining(words) },
    ]);
  });

  test('even if it failed at the merge base too', () => {
    const policy = { when: 'spec.absent == 1' };
    expect(reviewFiles(site(policy, 'web_replicas: 2'), site(policy)).blocks).toBe(true);
  });

  test('but a pull request may repair it', () => {
    expect(reviewFiles(site({ when: 'has(spec.absent)' }), site({ when: 'spec.absent == 1' })).blocks).toBe(false);
  });
});

test('a policy that reads objects says so where there are none', () => {
  expect(findings({ when: 'objects.size() > 99' }, '', { release: '0.30.0' })).toMatchObject([
    { rule: 'policy-failed', severity: 'warning' },
  ]);
});

describe('a policy cannot see a credential', () => {
  const spec = `postgres_configuration_secret: database
secret_key_secret: elsewhere
web_extra_env: |
  - {name: API_TOKEN, value: hidden-one}
  - {name: HTTP_PROXY, value: "http://user:hidden-two@proxy"}
extra_settings:
  - {setting: EMAIL_HOST_PASSWORD, value: '"hidden-three"'}`;
  const files = {
    'secret.yaml':
      'apiVersion: v1\nkind: Secret\nmetadata: {name: database}\nstringData: {host: db, port: "5432", database: awx, username: hidden-four, password: hidden-five}\n',
  };

  const workspace = new Workspace(memoryTree(exampleFiles({ spec, files })));
  const policy = loadPolicy(workspace);
  const estate = survey(workspace, policy);
  const evaluation = evaluate(estate.installations[0], policy);
  const bindings = bindingsAt({ ...evaluation, before: evaluation, estate }, ['spec', 'extra_settings', 0, 'value']);

  test.each(['resource', 'spec', 'objects', 'containers', 'before', 'value'])('in %s', (variable) => {
    expect(JSON.stringify(bindings[variable])).toContain('<redacted>');
    expect(JSON.stringify(bindings[variable])).not.toContain('hidden');
  });

  test('so its fix cannot overwrite one with the mask', () => {
    const fix = { title: 'Trim it', set: { '.': '{{ value.trim() }} ' } };
    const policy = { path: 'spec.web_extra_env', when: '!value.endsWith(" ")', fix };
    expect(fixFiles(site(policy, spec, { files }))['awx.yaml']).toContain('hidden-one');
  });
});

describe('cases', () => {
  const policy = {
    when: 'value == 1',
    fail: [{ name: 'one', spec: { web_replicas: 1 } }],
    pass: [{ spec: { web_replicas: 2 } }],
  };

  test('pass when the policy does as they say', () => {
    expect(casesOf(policy)).toMatchObject([
      { rule: 'team', at: { path: ['fail', 0] }, name: 'one', failure: undefined },
      { rule: 'team', at: { path: ['pass', 0] }, name: 'pass case 1', failure: undefined },
    ]);
  });

  test('fail when it does not', () => {
    expect(casesOf({ ...policy, when: 'value == 2' }).map(({ failure }) => failure)).toEqual([
      'The policy reported nothing.',
      'The policy reported: No.',
    ]);
  });

  test('fail when it cannot be evaluated', () => {
    expect(casesOf({ ...policy, when: 'spec.absent' }).map(({ failure }) => failure)).toEqual(
      Array(2).fill(expect.stringContaining('could not judge')),
    );
  });

  test('in docs/policies.md pass', () => {
    const policies = Array.from(
      readFileSync('docs/policies.md', 'utf8').matchAll(/```yaml\n(id: .*?)```/gs),
      ([, text]) => text,
    );
    const results = casesOf(policies.join('---\n'));
    expect(new Set(results.map(({ rule }) => rule)).size).toBe(3);
    expect(results.filter(({ failure }) => failure)).toEqual([]);
  });
});
