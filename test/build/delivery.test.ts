import { describe, expect, test } from 'vitest';
import { memoryTree, withFiles } from '../../src/tree/memory.ts';
import { Workspace } from '../../src/workspace/workspace.ts';
import { reviewFiles } from '../support/repository.ts';
import {
  asTexts,
  awx,
  buildsIn,
  documents,
  gapsOf,
  installationsOf,
  object,
  operatorBase,
  placeOf,
  secret,
  specOf,
} from './support.ts';

const flux = (name, spec) =>
  object(
    'kustomize.toolkit.fluxcd.io/v1',
    'Kustomization',
    name,
    { spec: { sourceRef: { kind: 'GitRepository', name: 'flux-system' }, ...spec } },
    'flux-system',
  );
const argoSpec = (source, namespace = 'awx') => ({
  destination: { namespace },
  source: { repoURL: 'https://git.example.com/gitops.git', ...source },
});
const application = (name, source, namespace?) =>
  object('argoproj.io/v1alpha1', 'Application', name, { spec: argoSpec(source, namespace) });
const configMap = (name, data) => object('v1', 'ConfigMap', name, { data }, 'flux-system');
const namespacesOf = (files) =>
  installationsOf(files)
    .map(({ resource }) => resource.namespace)
    .sort();
const brokenBy = (files, change) =>
  reviewFiles(asTexts({ ...files, ...change }), asTexts(files))
    .findings.filter(({ rule }) => rule === 'broken-build')
    .map(({ file }) => file);

describe('Flux', () => {
  test('a directory without a kustomization is read whole, but not past one', () => {
    const files = {
      'cluster/apps.yaml': flux('apps', { path: './apps', targetNamespace: 'tools' }),
      'apps/deep/down/awx.yaml': awx(),
      'apps/second/kustomization.yaml': { resources: ['awx.yaml'] },
      'apps/second/awx.yaml': awx({}, undefined, 'second'),
      'apps/second/parked.yaml': awx({}, 'parked'),
      'apps/old/awx.yaml': awx({}, 'ignored'),
      '.sourceignore': 'old/\n',
    };
    expect(namespacesOf(files)).toEqual(['ignored', 'parked', 'tools', 'tools']);
  });

  test('its fields are written into the kustomization, not laid over it', () => {
    const [installation] = installationsOf({
      'cluster/awx.yaml': flux('awx', {
        path: 'app',
        namePrefix: 'b-',
        components: ['../extra'],
        images: [{ name: 'quay.io/ansible/awx-operator', newTag: '2.19.0' }],
      }),
      'app/kustomization.yaml': {
        resources: ['github.com/ansible/awx-operator/config/default?ref=2.19.0', '../shared/awx.yaml'],
        namePrefix: 'a-',
      },
      'shared/awx.yaml': awx(),
      'extra/kustomization.yaml': { kind: 'Component', patches: [{ patch: JSON.stringify(awx({ replicas: 2 })) }] },
    });
    expect(installation).toMatchObject({
      resource: { name: 'b-awx' },
      release: { version: '2.19.0', certainty: 'pinned' },
    });
    expect([specOf(installation), installation.build.problems]).toEqual([{ replicas: 2 }, []]);
  });

  test.each([
    ['a directory', {}],
    ['a kustomization', { 'cluster/kustomization.yaml': { resources: ['flux-system', 'awx.yaml'] } }],
  ])('a bootstrap that deploys itself from %s gives one installation', (_, more) => {
    const installations = installationsOf({
      'cluster/flux-system/kustomization.yaml': { resources: ['sync.yaml'] },
      'cluster/flux-system/sync.yaml': flux('flux-system', {
        path: './cluster',
        postBuild: { substitute: { N: '2' } },
      }),
      'cluster/awx.yaml': awx({ replicas: '${N}' }, 'awx'),
      ...more,
    });
    expect(installations.map(specOf)).toEqual([{ replicas: 2 }]);
  });

  const CLUSTERS = {
    ...Object.fromEntries(
      [
        ['prod', '3'],
        ['test', '1'],
      ].flatMap(([name, count]) => [
        [`clusters/${name}/apps.yaml`, flux('apps', { path: './apps' })],
        [`clusters/${name}/settings.yaml`, configMap('settings', { REPLICAS: count })],
      ]),
    ),
    'apps/kustomization.yaml': { resources: ['awx/sync.yaml', 'other.yaml'] },
    'apps/other.yaml': secret('other', {}),
    'apps/awx/sync.yaml': flux('awx', {
      path: './apps/awx/app',
      postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'settings' }] },
    }),
    'apps/awx/app/awx.yaml': awx({ replicas: '${REPLICAS}' }, 'awx'),
  };

  test("each cluster has its own variables, blamed where they are set, and depends on no other's", () => {
    const [prod, lab] = installationsOf(CLUSTERS);
    expect([specOf(prod), specOf(lab)]).toEqual([{ replicas: 3 }, { replicas: 1 }]);
    expect(placeOf({ root: prod.resource.node, path: ['spec', 'replicas'] })).toBe('clusters/prod/settings.yaml:7');
    expect(Object.keys(CLUSTERS).filter((file) => prod.inputs.has(file))).toEqual([
      'clusters/prod/apps.yaml',
      'clusters/prod/settings.yaml',
      'apps/kustomization.yaml',
      'apps/awx/sync.yaml',
      'apps/awx/app/awx.yaml',
    ]);
  });

  test('two routes to the same resource give one installation, which depends on both', () => {
    const installations = installationsOf({
      ...CLUSTERS,
      'clusters/test/settings.yaml': CLUSTERS['clusters/prod/settings.yaml'],
    });
    expect(
      installations.map(({ inputs }) => inputs.has('clusters/prod/apps.yaml') && inputs.has('clusters/test/apps.yaml')),
    ).toEqual([true]);
  });

  test('a revision sees a changed variable and a new file', () => {
    const workspace = new Workspace(memoryTree(asTexts(CLUSTERS)));
    buildsIn(workspace);
    const edits = new Map(
      Object.entries(
        asTexts({
          'clusters/prod/settings.yaml': configMap('settings', { REPLICAS: '5' }),
          'apps/awx/app/more.yaml': awx({ replicas: 7 }, 'more'),
        }),
      ),
    );
    const builds = buildsIn(workspace.revise(withFiles(workspace.tree, edits), edits.keys()));
    expect(builds.flatMap(({ manifests }) => manifests.flatMap(({ node }) => node.value.spec?.replicas ?? []))).toEqual(
      [5, 7, 1, 7],
    );
  });

  test.each([
    ['${A}', 1],
    ['x-${A}', 'x-1'],
    ['${QUOTED}', '1'],
    ['${UNSET:=true}', true],
    ['${UNSET}', '${UNSET}'],
    ['${HIDDEN:=1}', '${HIDDEN:=1}'],
    ['$${A}', '$${A}'],
    ['a: ${A}\n', 'a: 1\n'],
  ])('%j becomes %j', (value, expected) => {
    const postBuild = { substitute: { A: '1', QUOTED: '"1"' }, substituteFrom: [{ kind: 'Secret', name: 'hidden' }] };
    const files = {
      'cluster/awx.yaml': documents(flux('awx', { path: 'app', postBuild }), secret('hidden', { HIDDEN: 'made-up' })),
      'app/awx.yaml': awx({ value }),
    };
    expect(specOf(installationsOf(files)[0])).toEqual({ value: expected });
  });

  test('a mistyped path breaks the build, at any level', () => {
    expect(brokenBy(CLUSTERS, { 'apps/awx/sync.yaml': flux('awx', { path: './apps/awx/ap' }) })).toEqual([
      'apps/awx/sync.yaml',
    ]);
    expect(
      brokenBy(CLUSTERS, {
        'clusters/prod/apps.yaml': flux('apps', { path: './aps' }),
        'clusters/test/apps.yaml': flux('apps', { path: './aps' }),
      }),
    ).toHaveLength(2);
  });

  test("a Kustomization of the operator's own repository installs it", () => {
    const [{ release }] = installationsOf({
      'cluster/operator.yaml': documents(
        object('source.toolkit.fluxcd.io/v1', 'GitRepository', 'upstream', {
          spec: { url: 'https://github.com/ansible/awx-operator', ref: { tag: '2.10.0' } },
        }),
        flux('operator', {
          path: './config/default',
          sourceRef: { kind: 'GitRepository', name: 'upstream' },
          images: [{ name: 'quay.io/ansible/awx-operator', newTag: '2.10.0' }],
        }),
      ),
      'app/awx.yaml': awx({}, 'awx'),
    });
    expect(release).toMatchObject({ version: '2.10.0', crdVersion: '2.10.0', certainty: 'pinned' });
  });

  test("a post-renderer patches the chart's resource and its operator", () => {
    const kustomize = {
      patches: [{ target: { kind: 'AWX' }, patch: '- {op: add, path: /spec/replicas, value: 2}' }],
      images: [{ name: 'quay.io/ansible/awx-operator', newTag: '2.19.0' }],
    };
    const spec = {
      chart: { spec: { chart: 'awx-operator', version: '3.2.1' } },
      values: { AWX: { enabled: true } },
      postRenderers: [{ kustomize }],
    };
    const [installation] = installationsOf({
      'release.yaml': object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'awx', { spec }, 'awx'),
    });
    expect([specOf(installation).replicas, installation.release.version]).toEqual([2, '2.19.0']);
  });
});

describe('Argo CD', () => {
  const FILES = {
    'm/a.yaml': awx({}, undefined, 'a'),
    'm/b.yaml': awx({}, 'own', 'b'),
    'm/sub/c.yaml': awx({}, undefined, 'c'),
  };

  test.each([
    [{}, 'awx/a own/b'],
    [{ recurse: true }, 'awx/a own/b awx/c'],
    [{ recurse: true, include: '*c.yaml' }, 'awx/c'],
    [{ recurse: true, exclude: '{a.yaml,sub/*}' }, 'own/b'],
  ])('directory %j deploys %s', (directory, expected) => {
    const installations = installationsOf({ ...FILES, 'app.yaml': application('tools', { path: 'm', directory }) });
    const deployed = installations.filter(({ build }) => build.tool === 'argocd');
    expect(deployed.map(({ resource }) => `${resource.namespace}/${resource.name}`).join(' ')).toBe(expected);
    expect(installations).toHaveLength(3);
  });

  test("kustomize options apply, also to the operator's repository", () => {
    const [installation] = installationsOf({
      'apps.yaml': documents(
        application('operator', {
          repoURL: 'https://github.com/ansible/awx-operator.git',
          path: 'config/default',
          targetRevision: '2.12.2',
          kustomize: { images: ['quay.io/ansible/awx-operator=mirror/awx-operator:2.12.2'] },
        }),
        application('tools', { path: 'm', kustomize: { nameSuffix: '-prod' } }),
      ),
      'm/kustomization.yaml': { resources: ['awx.yaml'] },
      'm/awx.yaml': awx(),
    });
    expect(installation).toMatchObject({
      resource: { name: 'awx-prod', namespace: 'awx' },
      release: { version: '2.12.2', certainty: 'pinned' },
    });
  });

  test('an Application that stands in the directory that it deploys gives one installation', () => {
    const files = {
      'm/kustomization.yaml': { resources: ['app.yaml', 'awx.yaml'] },
      'm/app.yaml': application('tools', { path: 'm' }),
      'm/awx.yaml': awx(),
    };
    expect(namespacesOf(files)).toEqual(['awx']);
  });

  test.each([
    ['one', 1],
    ['two', 2],
  ])('a second Application of the same path, to cluster %s, makes %i', (name, count) => {
    const to = (app, cluster) => ({ ...app, spec: { ...app.spec, destination: { name: cluster, namespace: 'awx' } } });
    const files = {
      'a.yaml': to(application('a', { path: 'm' }), 'one'),
      'b.yaml': to(application('b', { path: 'm' }), name),
      'm/awx.yaml': awx(),
    };
    expect(installationsOf(files)).toHaveLength(count);
  });

  test("another project's repository, deployed from its root, does not claim ours", () => {
    expect(namespacesOf({ 'awx.yaml': awx(), 'apps/blog.yaml': application('blog', { path: '.' }, 'blog') })).toEqual([
      undefined,
    ]);
  });

  test('a path in another repository is not checked, and does not fail', () => {
    expect(gapsOf({ 'app.yaml': application('awx', { path: 'services/awx' }) })).toEqual([
      { file: 'app.yaml', reason: 'the path `services/awx` is not in this repository' },
    ]);
  });

  const set = (generator, path, namespace) => ({
    'set.yaml': object('argoproj.io/v1alpha1', 'ApplicationSet', 'all', {
      spec: {
        generators: [generator],
        template: { metadata: { name: namespace }, spec: argoSpec({ path }, namespace) },
      },
    }),
    'envs/prod/awx.yaml': awx(),
    'envs/prod/config.json': '{"team": {"space": "live"}}',
    'envs/Test_1/awx.yaml': awx(),
    'envs/Test_1/config.json': '{"team": {"space": "lab"}}',
    'envs/other/app.yaml': secret('other', {}),
  });
  const list = (...elements) => ({ list: { elements } });
  const directories = { git: { directories: [{ path: 'envs/*' }] } };

  test.each([
    [
      list({ env: 'prod' }, { env: 'Test_1' }),
      'envs/{{env}}',
      '{{ .env | lower | replace "_" "" }}',
      ['prod', 'test1'],
    ],
    [directories, '{{path}}', '{{path.basenameNormalized}}', ['prod', 'test-1']],
    [
      { git: { directories: [{ path: 'envs/*' }, { path: 'envs/T*', exclude: true }] } },
      '{{.path.path}}',
      '{{index .path.segments 1}}',
      ['prod', undefined],
    ],
    [{ git: { files: [{ path: 'envs/**/config.json' }] } }, '{{path}}', '{{team.space}}', ['lab', 'live']],
    [
      { matrix: { generators: [list({ id: 'a' }, { id: 'b' }), directories] } },
      '{{path}}',
      '{{id}}-{{path[1]}}',
      ['a-Test_1', 'a-prod', 'b-Test_1', 'b-prod'],
    ],
    [
      { merge: { mergeKeys: ['path'], generators: [directories, list({ path: 'envs/prod', id: 'live' })] } },
      '{{path}}',
      '{{ .id | default "rest" }}',
      ['live', 'rest'],
    ],
    [{ clusters: {} }, 'envs/prod', '{{name}}', ['<generated>', undefined]],
  ])('an ApplicationSet of %j', (generator, path, namespace, expected) => {
    expect(namespacesOf(set(generator, path, namespace))).toEqual(expected);
  });

  test('Applications whose names cannot be worked out are still told apart', () => {
    const files = set({ matrix: { generators: [{ clusters: {} }, directories] } }, '{{path}}', 'awx-{{name}}');
    expect(installationsOf(files).map(({ build }) => build.tool)).toEqual(['argocd', 'argocd']);
  });
});

describe("Argo CD's override files", () => {
  const override = (version) => ({ kustomize: { images: [`quay.io/ansible/awx-operator:${version}`] } });
  const FILES = {
    'app.yaml': application('tower', { path: 'awx' }),
    'awx/kustomization.yaml': operatorBase('2.19.1', 'awx', ['awx.yaml']),
    'awx/awx.yaml': awx(),
  };

  test.each([
    [{ '.argocd-source.yaml': '2.18.0' }, '2.18.0'],
    [{ '.argocd-source.yaml': '2.18.0', '.argocd-source-tower.yaml': '2.17.0' }, '2.17.0'],
    [{ '.argocd-source-other.yaml': '2.17.0' }, '2.19.1'],
  ])('%j gives %s', (versions, expected) => {
    const added = Object.entries(versions).map(([name, version]) => [`awx/${name}`, override(version)]);
    const installations = installationsOf({ ...FILES, ...Object.fromEntries(added) });
    expect(installations.map(({ release }) => release.version)).toEqual([expected]);
  });

  test('adding one is a change to the installation', () => {
    const { findings } = reviewFiles(
      asTexts({ ...FILES, 'awx/.argocd-source.yaml': override('2.18.0') }),
      asTexts(FILES),
    );
    expect(findings).toContainEqual(expect.objectContaining({ rule: 'downgrade', file: 'awx/.argocd-source.yaml' }));
  });
});
