import { describe, expect, test, vi } from 'vitest';
import { jsonReport } from '../../src/report/json.ts';
import { memoryTree, withFiles } from '../../src/tree/memory.ts';
import { Workspace } from '../../src/workspace/workspace.ts';
import { fixFiles, reviewFiles } from '../support/repository.ts';
import { asTexts, awx, buildsIn, buildsOf, gapsOf, installationsOf, object, operatorBase, secret } from './support.ts';

const AWX_TEXT = 'apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata:\n  name: awx\nspec:\n';

const ESTATE = {
  'base/kustomization.yaml': operatorBase('2.19.1', 'awx', ['awx.yaml']),
  'base/awx.yaml': awx(),
  'prod/kustomization.yaml': { resources: ['../base'], namespace: 'prod', patches: [{ path: 'patch.yaml' }] },
  'prod/patch.yaml': awx({ replicas: 2 }),
  'test/kustomization.yaml': { resources: ['../base'], namespace: 'test' },
};

const filesOf = (builds) => builds.map(({ file, tool }) => `${tool} ${file}`);

describe('which builds there are', () => {
  test('overlays are builds, their bases and patches are not, and an unlisted resource is', () => {
    expect(
      filesOf(buildsOf({ ...ESTATE, 'prod/backup.yaml': object('awx.ansible.com/v1beta1', 'AWXBackup', 'b') })),
    ).toEqual(['kustomize prod/kustomization.yaml', 'kustomize test/kustomization.yaml', 'plain prod/backup.yaml']);
  });

  test('a base becomes a build when its overlays are excluded', () => {
    const excludes = (file) => !file.startsWith('base/');
    expect(filesOf(buildsOf(ESTATE, { excludes }))).toEqual(['kustomize base/kustomization.yaml']);
  });

  test('a path with spaces, in a flow list, is followed', () => {
    const files = {
      'kustomization.yaml': 'resources: [./my base/, "b c.yaml"]',
      'my base/kustomization.yml': 'resources: [awx.yaml]',
      'my base/awx.yaml': awx(),
      'b c.yaml': secret('s', {}),
    };
    expect(filesOf(buildsOf(files))).toEqual(['kustomize kustomization.yaml']);
  });

  test('the patch of a component that nothing uses is not taken for a resource', () => {
    const files = { 'c/kustomization.yaml': { kind: 'Component', patches: [{ path: 'p.yaml' }] }, 'c/p.yaml': awx() };
    expect([installationsOf(files), gapsOf(files)]).toEqual([[], []]);
  });

  test('nor is the patch of an overlay that does not parse', () => {
    const files = {
      ...ESTATE,
      'prod/kustomization.yaml': 'resources:\n  - ../base\n patches:\n  - path: patch.yaml\n',
    };
    expect(filesOf(buildsOf(files))).toEqual([
      'kustomize prod/kustomization.yaml',
      'kustomize test/kustomization.yaml',
    ]);
  });

  test('an overlay that no longer reaches its base blocks, and one that never did does not', () => {
    const broken = asTexts({ ...ESTATE, 'test/kustomization.yaml': { resources: ['../bsae'] } });
    const errors = (base) => reviewFiles(broken, base).findings.filter(({ severity }) => severity === 'error');
    expect(errors(asTexts(ESTATE))).toMatchObject([{ rule: 'broken-build', file: 'test/kustomization.yaml' }]);
    expect(errors({ ...broken, 'README.md': '' })).toEqual([]);
  });

  test("a role's variables are no resource, even with a `kind`", () => {
    expect(buildsOf({ 'roles/eda/defaults/main.yml': 'kind: EDA\napi_version: eda.ansible.com/v1alpha1\n' })).toEqual(
      [],
    );
  });

  test('the items of a List and a JSON file are resources', () => {
    const files = {
      'all.yaml': { apiVersion: 'v1', kind: 'List', items: [awx()] },
      'awx.json': JSON.stringify(awx({}, 'json')),
    };
    expect(installationsOf(files)).toHaveLength(2);
  });
});

describe('files that cannot be read', () => {
  const problemsOf = (files) =>
    buildsOf(files).flatMap(({ problems }) => problems.map(({ rule, severity }) => `${rule} ${severity ?? 'error'}`));

  test('one that has nothing to do with AWX is ignored, unless a build of ours lists it', () => {
    const broken = { 'other/app.yaml': 'kind: [', 'other/kustomization.yaml': { resources: ['app.yaml'] } };
    expect(problemsOf({ ...ESTATE, ...broken })).toEqual([]);
    expect(
      problemsOf({ ...ESTATE, ...broken, 'test/kustomization.yaml': { resources: ['../base', '../other'] } }),
    ).toEqual(['yaml-syntax error']);
  });

  test("a slip in a resource's own Secret is an error, wherever that stands", () => {
    const text = 'apiVersion: v1\nkind: Secret\nmetadata:\n  name: awx-admin-password\n   namespace: awx\n';
    expect(problemsOf({ 'awx.yaml': awx(), 'secrets/login.yaml': text })).toEqual(['yaml-syntax error']);
  });

  test('a repeated key stops kustomize, and is dropped by kubectl', () => {
    const text = `${AWX_TEXT}  replicas: 1\n  replicas: 2\n`;
    expect(problemsOf({ 'awx.yaml': text })).toEqual(['duplicate-key warning']);
    expect(problemsOf({ 'awx.yaml': text, 'kustomization.yaml': { resources: ['awx.yaml'] } })).toEqual([
      'duplicate-key error',
    ]);
  });

  test.each([
    ['awx.yaml', `${AWX_TEXT}{% if a %}\n  replicas: 1\n{% endif %}\n`, 'text template'],
    ['awx.yaml', `${AWX_TEXT}  hostname: {{ name }}.example.com\n`, 'text template'],
    ['awx.yaml', `${AWX_TEXT}  hostname: [service].example.com\n`, 'text template'],
    ['awx.yaml.j2', AWX_TEXT, 'template or a program'],
    ['awx.yaml', Buffer.from(`\uFEFF${AWX_TEXT}`, 'utf16le').toString(), 'not UTF-8'],
    ['play.yaml', JSON.stringify([{ tasks: [{ k8s: { definition: awx() } }] }]), 'within other data'],
  ])('%s is listed as not checked: %#', (file, text, reason) => {
    expect(gapsOf({ [file]: text })).toEqual([{ file, reason: expect.stringContaining(reason) }]);
    expect(problemsOf({ [file]: text })).toEqual([]);
  });

  test('a slip in a listed file is an error even if a script far from it looks like a template', () => {
    const text = `${AWX_TEXT}  init_container_extra_commands: |\n    \${RUN} it\n  a: 1\n  b: 1\n  c: 1\n   d: 1\n`;
    expect(problemsOf({ 'awx.yaml': text, 'kustomization.yaml': { resources: ['awx.yaml'] } })).toEqual([
      'yaml-syntax error',
    ]);
  });

  test.each(['', 'apiVersion: helm.toolkit.fluxcd.io/v2\nvalues:\n  '])(
    "another project's generated release is not parsed: %#",
    (head) => {
      const bulk = `${head}kind: CustomResourceDefinition\n${'# filler\n'.repeat(20_000)}: [`;
      const files = {
        'kustomization.yaml': { resources: ['awx.yaml', 'bulk.yaml'] },
        'awx.yaml': awx(),
        'bulk.yaml': bulk,
      };
      expect(problemsOf(files)).toEqual([]);
    },
  );

  test("a real slip is an error even beside an expression for the operator's Ansible", () => {
    const text = `${AWX_TEXT}  hostname: "{{ ansible_operator_meta.name }}.example.com"\n  replicas: 1\n   no_log: true\n`;
    expect(problemsOf({ 'awx.yaml': text })).toEqual(['yaml-syntax error']);
  });

  test.each([
    ['  replicas: 1\n\tno_log: true\n', '  replicas: 1\n  no_log: true\n'],
    ['  replicas: 1\n   no_log: true\n', '  replicas: 1\n  no_log: true\n'],
    ['  replicas: 1\n no_log: true\n', '  replicas: 1\n  no_log: true\n'],
    ['  replicas: 1\n  no_log:true\n', '  replicas: 1\n  no_log: true\n'],
    ['  admin_user: "root\n  no_log: true\n', '  admin_user: "root"\n  no_log: true\n'],
    ['  admin_user: @root # who\n', "  admin_user: '@root' # who\n"],
    ['  replicas: 1\n  no_log: true\n  replicas: 1\n', '  replicas: 1\n  no_log: true\n'],
  ])('%j is corrected', (broken, corrected) => {
    expect(fixFiles({ 'awx.yaml': AWX_TEXT + broken })['awx.yaml']).toBe(AWX_TEXT + corrected);
  });
});

describe('work', () => {
  class Watched extends Workspace {
    parsed = new Set();
    override yaml(path, dialect) {
      this.parsed.add(path);
      return super.yaml(path, dialect);
    }
  }

  test('unrelated files are fetched in one batch and never parsed', () => {
    const files = asTexts({
      ...ESTATE,
      'other/kustomization.yaml': { resources: ['app.yaml'] },
      'other/app.yaml': secret('other', {}),
      'src/main.go': '',
    });
    const batches = [];
    const workspace = new Watched({ ...memoryTree(files), preload: (paths) => paths.length && batches.push(paths) });
    buildsIn(workspace);
    expect(batches).toEqual([Object.keys(files).filter((path) => path.endsWith('.yaml'))]);
    expect([...workspace.parsed].sort()).toEqual(Object.keys(ESTATE).sort());
  });

  test('a revision rebuilds only what changed', () => {
    const workspace = new Workspace(memoryTree(asTexts(ESTATE)));
    const before = buildsIn(workspace);
    const edits = new Map(Object.entries(asTexts({ 'prod/patch.yaml': awx({ replicas: 3 }) })));
    const [prod, untouched] = buildsIn(workspace.revise(withFiles(workspace.tree, edits), edits.keys()));
    expect(prod.manifests[0].node.value.spec.replicas).toBe(3);
    expect(untouched).toBe(before[1]);
  });
});

describe('files that seldom hold a resource', () => {
  const BROKEN = awx({ web_replica: 2 });
  const placesOf = (files) => reviewFiles(files).findings.map(({ file, rule }) => `${file} ${rule}`);

  test('JSON is found under any name', () => {
    expect(placesOf({ 'tower/instance.json': JSON.stringify(BROKEN) })).toEqual([
      'tower/instance.json schema-unknown-field',
    ]);
  });

  test('a file with no extension is found if a kustomization lists it', () => {
    const files = asTexts({
      'site/kustomization.yaml': { resources: ['one'] },
      'site/one': BROKEN,
      'site/two': BROKEN,
    });
    expect(placesOf(files)).toEqual(['site/one schema-unknown-field']);
  });

  test('JSON that only speaks of the operator decides nothing', () => {
    const renovate = '{"description": "ansible/awx-operator:2.0.0", // a comment\n';
    const { notChecked, installations } = reviewFiles({ ...asTexts({ 'a.yaml': awx() }), 'renovate.json': renovate });
    expect([notChecked, installations[0].release.version]).toEqual([[], '2.19.1']);
  });

  test.each([
    ['large', { 'data.json': ' '.repeat(70_000) }],
    ['very many', Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [`${index}.json`, '{}']))],
  ])('%s JSON files are not read', (_, files) => {
    const read = vi.fn();
    expect(buildsIn(new Workspace({ ...memoryTree(files), read }))).toEqual([]);
    expect(read).not.toHaveBeenCalled();
  });
});

test.each([
  ['literals: [pasword=made-up]', {}, 'kustomization.yaml', '[password=made-up]'],
  ['envs: [login.env]', { 'login.env': '# login\r\npasword=made-up\r\n' }, 'login.env', '\r\npassword=made-up\r\n'],
])("a misspelt key in a generator's %s is fixed, and its value is not shown", (source, more, file, fixed) => {
  const files = {
    ...asTexts({ 'awx.yaml': awx({ admin_password_secret: 'login' }) }),
    'kustomization.yaml': `resources: [awx.yaml]\nsecretGenerator:\n  - name: login\n    options: {disableNameSuffixHash: true}\n    ${source}\n`,
    ...more,
  };
  expect(jsonReport(reviewFiles(files))).not.toContain('made-up');
  expect(fixFiles(files)[file]).toContain(fixed);
});
