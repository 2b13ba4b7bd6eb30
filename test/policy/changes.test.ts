import { describe, expect, test } from 'vitest';
import { fluxRelease } from '../../src/rules/examples/helm.ts';
import { EDA_URL, resourceFile, secretFile, withDatabase } from '../../src/rules/examples/parts.ts';
import { exampleFiles, fixFiles, reviewFiles } from '../support/repository.ts';

const change = (before, after) => reviewFiles(exampleFiles(after), exampleFiles(before));
const severitiesOf = (id, { findings }) => findings.filter(({ rule }) => rule === id).map(({ severity }) => severity);
const edited = (example, from, to) => ({
  files: Object.fromEntries(
    Object.entries(exampleFiles(example)).map(([path, text]) => [path, text.replace(from, to)]),
  ),
});
const eda = (spec, more = {}) => ({ kind: 'EDA', spec: `${EDA_URL}\n${spec}`, ...more });
const key = (name, value) => ({ spec: `secret_key_secret: ${name}`, files: secretFile(name, `secret_key: ${value}`) });
const edaKey = (value) =>
  eda('db_fields_encryption_secret: fields', { files: secretFile('fields', `secret_key: ${value}`) });
const PLAIN = { spec: '' };
const EXTERNAL = withDatabase('db.example.com', 'unmanaged');
const MANAGED = withDatabase('awx-postgres-15', 'managed');
const PORTABLE = { ...EXTERNAL, spec: `${EXTERNAL.spec}\nsecret_key_secret: signing` };
const RESTORED = {
  spec: '',
  files: resourceFile('AWXRestore', 'recover', 'deployment_name: tower\nbackup_name: nightly'),
};

describe('only what is certain blocks', () => {
  test.each([
    ['installation-moved', 'another namespace', PLAIN, edited(PLAIN, 'namespace: awx', 'namespace: prod'), ['error']],
    [
      'installation-moved',
      'a new name with external data',
      PORTABLE,
      edited(PORTABLE, /name: awx$/m, 'name: tower'),
      ['warning'],
    ],
    [
      'installation-moved',
      'a new name with a restore',
      PLAIN,
      edited(RESTORED, /name: awx$/m, 'name: tower'),
      ['warning'],
    ],
    ['installation-moved', 'a namespace that was left open', edited(PLAIN, 'namespace: awx\n', ''), PLAIN, []],
    ['encryption-key-changed', "EDA's key", edaKey('one'), edaKey('two'), ['error']],
    [
      'encryption-key-changed',
      'a key that may be the generated one',
      PLAIN,
      key('signing', 'a1'.repeat(16)),
      ['warning'],
    ],
    [
      'encryption-key-changed',
      'a key that is not shown',
      key('signing', 'one'),
      { spec: 'secret_key_secret: other' },
      ['warning'],
    ],
    ['encryption-key-changed', 'a key that becomes a placeholder', key('signing', 'one'), key('signing', '${KEY}'), []],
    [
      'encryption-key-changed',
      'a base that was refused',
      { spec: 'secret_key_secrt: signing' },
      key('signing', 'one'),
      ['warning'],
    ],
    ['database-changed', "a managed database's password", MANAGED, edited(MANAGED, 'made-up', 'other'), ['error']],
    ['database-changed', "an external database's password", EXTERNAL, edited(EXTERNAL, 'made-up', 'other'), []],
    ['database-changed', 'back to a managed database', EXTERNAL, PLAIN, ['error']],
    [
      'database-changed',
      'an import',
      PLAIN,
      { ...EXTERNAL, spec: `${EXTERNAL.spec}\nold_postgres_configuration_secret: old` },
      [],
    ],
    [
      'database-changed',
      'a longer name for one Service',
      withDatabase('db', 'unmanaged'),
      withDatabase('db.awx.svc', 'unmanaged'),
      [],
    ],
    [
      'storage-changed',
      "EDA's size",
      eda(''),
      eda('database: {storage_requirements: {requests: {storage: 20Gi}}}'),
      ['error'],
    ],
    [
      'storage-changed',
      'an external database',
      EXTERNAL,
      { ...EXTERNAL, spec: `${EXTERNAL.spec}\npostgres_storage_class: a` },
      [],
    ],
    [
      'storage-changed',
      'a size that was a placeholder',
      { spec: 'postgres_storage_class: ${CLASS}' },
      { spec: 'postgres_storage_class: a' },
      [],
    ],
    ['storage-changed', 'projects left behind', { spec: 'projects_persistence: true' }, PLAIN, ['warning']],
    ['downgrade', 'EDA', eda('', { release: 'main' }), eda(''), ['error']],
    ['downgrade', 'a release with the same AWX', { spec: '', release: '2.2.1' }, { spec: '', release: '2.2.0' }, []],
    ['downgrade', 'a pin where there was none', { spec: '', release: 'latest' }, { spec: '', release: '2.18.0' }, []],
    ['postgres-upgrade', "EDA's", eda(''), eda('', { release: 'main' }), ['warning']],
    ['stale-crds', 'a new kind', { files: fluxRelease('2.10.0') }, { files: fluxRelease('2.12.2') }, ['error']],
    ['stale-crds', 'only new fields', { files: fluxRelease('2.15.0') }, { files: fluxRelease('2.16.1') }, ['warning']],
    [
      'operator-image-mismatch',
      'a tag ahead of its CRDs',
      { spec: '', release: '2.17.0' },
      edited(PLAIN, 'ref=2.19.1', 'ref=2.17.0'),
      ['error'],
    ],
  ])('%s: %s', (id, _, before, after, severities) => {
    expect(severitiesOf(id, change(before, after))).toEqual(severities);
  });
});

test.each(['"[site]-login"', 'ADMIN_SECRET', '__login__', '"#{login}#"'])(
  '%s is a mark to fill in, and no password',
  (name) => {
    expect(
      reviewFiles(exampleFiles({ spec: `ee_pull_credentials_secret: ${name}`, release: '2.0.1' })).findings,
    ).toEqual([]);
  },
);

describe("the fix places the operator's pod", () => {
  const selector = '{enabled: true, spec: {node_selector: "pool: apps"}}';
  test.each([
    ['a base', exampleFiles({ spec: 'node_selector: |\n  pool: apps' }), /patches:.*nodeSelector.*pool: apps/s],
    [
      'chart 3',
      edited({ files: fluxRelease('3.2.1') }, '{enabled: true}', selector).files,
      /operator-controller:.*pool: apps/s,
    ],
    [
      'chart 2',
      edited({ files: fluxRelease('2.19.1') }, '{enabled: true}', selector).files,
      /postRenderers:.*nodeSelector/s,
    ],
  ])('of %s', (_, files, patch) => {
    const fixed = fixFiles(files);
    expect(Object.values(fixed).join('')).toMatch(patch);
    expect(severitiesOf('operator-not-placed', reviewFiles(fixed))).toEqual([]);
  });
});

describe('what merging will do', () => {
  const impactOf = (before, after) => change(before, after).installations[0].impact;

  test('scaling restarts nothing, and raises the requests', () => {
    expect(impactOf(PLAIN, { spec: 'web_replicas: 3' })).toEqual([
      'No running pod restarts.',
      '`awx-web` goes from 1 to 3 replicas.',
      expect.stringMatching(/^Total requests go from 0.61 CPU and 768 MiB of memory to 1.11 CPU/),
    ]);
  });

  test.each([
    ['a variable', PLAIN, { spec: 'web_extra_env: |\n  - {name: A, value: b}' }, 'The pods of `awx-web` restart.'],
    [
      'a setting',
      PLAIN,
      { spec: 'extra_settings: [{setting: A, value: 1}]' },
      'The pods of `awx-web` and `awx-task` restart.',
    ],
    ['a password', EXTERNAL, edited(EXTERNAL, 'made-up', 'other'), 'The pods of `awx-web` and `awx-task` restart.'],
    ['an Ingress', PLAIN, { spec: 'ingress_type: ingress' }, 'No running pod restarts.'],
    [
      'an upgrade',
      { spec: '', release: '2.18.0' },
      PLAIN,
      '`quay.io/ansible/awx:24.5.0` becomes `quay.io/ansible/awx:24.6.1`',
    ],
    ['an upgrade', { spec: '', release: '2.18.0' }, PLAIN, 'migrations run on the database'],
    ['an upgrade', { spec: '', release: '2.12.2' }, PLAIN, 'copied from PostgreSQL 13 to 15'],
    [
      'a frozen AWX',
      { spec: 'auto_upgrade: false' },
      { spec: 'auto_upgrade: false\nreplicas: 2' },
      'while `auto_upgrade` is off',
    ],
    ['a new AWX', { files: { 'README.md': '' } }, PLAIN, 'New pods start for'],
    ['a deletion', PLAIN, { files: { 'README.md': '' } }, 'which frees 0.61 CPU'],
  ])('%s (%#)', (_, before, after, words) => {
    expect(impactOf(before, after).join(' ')).toContain(words);
  });
});

test('sites that one Argo CD deploys may be on different clusters, and do not clash', () => {
  const site = (name) => resourceFile('AWX', name, 'service_type: NodePort\nnodeport_port: 30080')[`${name}.yaml`];
  const application = (name) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: ${name}}
spec:
  destination: {name: ${name}, namespace: awx}
  source: {repoURL: "https://git.example.com/sites", path: ${name}}
`;
  const { findings, installations } = reviewFiles({
    'applications.yaml': ['east', 'west'].map(application).join('---\n'),
    'east/awx.yaml': site('east'),
    'west/awx.yaml': site('west'),
  });
  expect([installations.length, findings]).toEqual([2, []]);
});
