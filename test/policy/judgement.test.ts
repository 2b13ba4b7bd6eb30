import { describe, expect, test } from 'vitest';
import { EDA_URL, resourceFile, secretFile, withDatabase } from '../../src/rules/examples/parts.ts';
import { exampleFiles, reviewFiles } from '../support/repository.ts';

const awx = (spec = '', release?, files?) => exampleFiles({ spec, release, files });
const eda = (spec = '') => exampleFiles({ kind: 'EDA', spec: `${EDA_URL}\n${spec}` });
const database = (host, type = 'unmanaged', release?) => exampleFiles(withDatabase(host, type, release));
const edited = (files, from, to) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(from, to)]));
const named = (name) => edited(awx(), /name: awx$/m, `name: ${name}`);
const found = (files, base?) =>
  reviewFiles(files, base)
    .findings.filter(({ severity }) => severity !== 'notice')
    .map(({ severity, rule }) => `${severity} ${rule}`);

const BASE = Object.fromEntries(Object.entries(awx()).map(([path, text]) => [`base/${path}`, text]));
const overlay = (name, rest) => ({ [`${name}/kustomization.yaml`]: `resources: [../base]\n${rest}\n` });
const OTHER_CLASS = `patches:
  - target: {kind: AWX}
    patch: '[{"op": "add", "path": "/spec/postgres_storage_class", "value": "other"}]'`;
const LOCAL = 'projects_persistence: true\nprojects_storage_class: local-path';
const TOLERATING = 'task_tolerations: |\n  - {key: dedicated, operator: Exists}';
const MANAGED = database('awx-postgres-15', 'managed');
const image = (version) => `image: quay.io/ansible/awx\nimage_version: ${version}`;

describe('a good change does not block', () => {
  test.each([
    ['a name that no Service could have', named('1awx'), named('awx1'), 'installation-moved'],
    [
      'a class that no claim could name',
      awx('postgres_storage_class: Fast_SSD'),
      awx('postgres_storage_class: fast'),
      'storage-changed',
    ],
    [
      'a claim that never bound',
      awx(LOCAL),
      awx(`${LOCAL}\nprojects_storage_access_mode: ReadWriteOnce`),
      'storage-changed',
    ],
    ['a host that had a port in it', database('db.example.com:5432'), database('db.example.com'), 'database-changed'],
    ['a password that broke the settings', edited(MANAGED, 'made-up', 'made"up'), MANAGED, 'database-changed'],
    ['an upgrade that could not roll out', awx(TOLERATING, '2.0.0'), awx('', '1.4.0'), 'downgrade'],
    [
      'an EDA whose operator never worked',
      edited(eda(), 'newTag: 1.0.2', 'newTag: 0.0.1'),
      eda('database: {postgres_storage_class: nfs}'),
      'storage-changed',
    ],
    ['a name for an address', database('10.0.0.4'), database('db.example.com'), 'database-changed'],
    [
      'a key that enters Git',
      awx(),
      awx('', undefined, secretFile('awx-secret-key', 'secret_key: made-up')),
      'encryption-key-changed',
    ],
    ['a first overlay', BASE, { ...BASE, ...overlay('lab', OTHER_CLASS) }, 'storage-changed'],
    [
      'one site in place of another',
      { ...BASE, ...overlay('east', 'namespace: east') },
      { ...BASE, ...overlay('west', 'namespace: west') },
      'installation-moved',
    ],
  ])('%s', (_, before, after, rule) => {
    expect(found(after, before)).toEqual([`warning ${rule}`]);
  });

  test.each([
    ["a Service's full name", database('pool.data'), database('pool.data.svc.cluster.local')],
    ['an older operator with the same AWX', awx(), awx(image('24.6.1'), '2.18.0')],
    [
      "the projects claim's own name",
      awx('projects_persistence: true'),
      awx('projects_persistence: true\nprojects_existing_claim: awx-projects-claim'),
    ],
  ])('%s is not reported', (_, before, after) => {
    expect(found(after, before)).toEqual([]);
  });
});

test.each([
  [
    'a rename beside an unrelated fault',
    awx('hostname: A_B\ningress_type: ingress'),
    edited(awx('hostname: A_B\ningress_type: ingress'), /name: awx$/m, 'name: tower'),
    'installation-moved',
  ],
  ["an image older than the operator's own", awx(), awx(image('24.2.0')), 'downgrade'],
  ["dropping an image newer than the operator's own", awx(image('24.6.1'), '2.15.0'), awx('', '2.15.0'), 'downgrade'],
  [
    'a PostgreSQL upgrade with a password that the shell reads',
    edited(database('awx-postgres', 'managed', '0.25.0'), 'made-up', 'made&up'),
    edited(database('awx-postgres-13', 'managed', '1.1.3'), 'made-up', 'made&up'),
    'password-breaks-shell',
  ],
])('%s blocks', (_, before, after, rule) => {
  expect(found(after, before)).toContain(`error ${rule}`);
});

const NIGHTLY = resourceFile('AWXBackup', 'nightly', 'deployment_name: awx');
const backedUp = (password) => {
  const { spec, files } = withDatabase('db.example.com', 'unmanaged');
  return edited(awx(spec, undefined, { ...files, ...NIGHTLY }), 'made-up', password);
};

test.each([
  ['a claim that is not read', awx('projects_existing_claim: projects'), undefined, 'warning ignored-field'],
  ['a selector that does not parse', awx('node_selector: |\n  pool=apps'), undefined, 'error pasted-yaml'],
  ['an upgrade to 2.13.0', awx('', '2.13.0'), awx('', '2.12.2'), 'error release-loses-data'],
  ['a double quote in a password', backedUp('made"up'), undefined, 'error invalid-python'],
  ['a single quote in a password', backedUp("made'up"), undefined, 'error password-breaks-shell'],
  [
    'a double quote on an early release',
    edited(database('db', 'unmanaged', '0.30.0'), 'made-up', 'made"up'),
    undefined,
    'error database-secret-invalid',
  ],
  [
    'a missing key on an early release',
    edited(database('db', 'unmanaged', '0.30.0'), '  database: awx\n', ''),
    undefined,
    'error database-secret-invalid',
  ],
  [
    'a line break after a password',
    awx('admin_password_secret: login', undefined, secretFile('login', 'password: "made-up\\n"')),
    undefined,
    'warning password-breaks-shell',
  ],
])('%s gets one finding', (_, files, base, finding) => {
  expect(found(files, base)).toEqual([finding]);
});

test('giving up an external database blocks, even if its Secret had the default name', () => {
  const external = edited(database('db.example.com'), /: database$/gm, ': awx-postgres-configuration');
  expect(found(awx(), external)).toEqual(['error database-changed']);
});

test('an `sslmode` that the operator never passes on cannot fail', () => {
  const { files } = withDatabase('db.example.com', 'unmanaged\nsslmode: required');
  const spec = `${EDA_URL}\ndatabase: {database_secret: database}`;
  expect(found(exampleFiles({ kind: 'EDA', spec, files }))).toEqual([]);
  expect(found(exampleFiles({ kind: 'EDA', spec, files, release: 'main' }))).toEqual(['error database-secret-invalid']);
});

test('a backup in another namespace than its installation is reported', () => {
  const placed = (files, namespace) => edited(files, 'metadata:', `metadata:\n  namespace: ${namespace}`);
  const files = { ...placed(resourceFile('AWX', 'awx', ''), 'awx'), ...placed(NIGHTLY, 'backups') };
  expect(found(files)).toEqual(['warning unknown-target']);
});

test.each([
  ['{platform: openshfit}', ['warning invalid-configuration']],
  ['{addons: [metallb, kubevrit]}', ['warning invalid-configuration']],
  ['{platform: talos, addons: [KubeVirt]}', []],
])('a misspelt platform or add-on is pointed out: %s', (entry, findings) => {
  expect(found({ ...awx(), '.github/awx-policy.yml': `clusters: [${entry}]` })).toEqual(findings);
});

describe('the impact leaves out', () => {
  const impactOf = (before, after) => reviewFiles(after, before).installations.flatMap(({ impact }) => impact ?? []);

  test('an installation that does not change', () => {
    expect(impactOf(awx(), edited(awx(), 'kind: AWX', 'kind: AWX # production'))).toEqual([]);
  });

  test('migrations in a downgrade', () => {
    expect(impactOf(awx(), awx('', '2.18.0')).join(' ')).toMatch(/^(?!.*migrations).*becomes/);
  });

  test('requests where there are none', () => {
    const parts = ['web', 'task', 'ee', 'redis', 'rsyslog', 'postgres', 'init_container'];
    const spec = parts.map((part) => `${part}_resource_requirements: {}`).join('\n');
    expect(impactOf(awx(spec), awx(`${spec}\ningress_type: ingress`))).toEqual(['No running pod restarts.']);
  });
});
