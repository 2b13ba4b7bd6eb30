import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { isPartial } from '../../src/build/partial.ts';
import { reviewFiles } from '../support/repository.ts';
import { asTexts, awx, documents, gapsOf, installationsOf, object, specOf } from './support.ts';

const OURS = 'https://git.example.com/team/gitops.git';
const THEIRS = 'https://git.example.com/vendor/demo';
const application = (name, source, namespace = 'awx') =>
  object('argoproj.io/v1alpha1', 'Application', name, { spec: { destination: { namespace }, source } });
const values = (spec = {}) => ({ AWX: { enabled: true, spec } });
const release = (spec) =>
  object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'awx', {
    spec: { chart: { spec: { chart: 'awx-operator', version: '3.2.1' } }, ...spec },
  });
const umbrella = { name: 'awx', dependencies: [{ name: 'awx-operator', version: '3.2.1' }] };
const replicasIn = (files) => installationsOf(files).map((each) => specOf(each).web_replicas);
const rulesOf = (files, base?) => reviewFiles(asTexts(files), base && asTexts(base)).findings.map(({ rule }) => rule);

describe('a source in another repository', () => {
  test("does not deploy this one's directory of the same name", () => {
    const repository = (name, url) => object('source.toolkit.fluxcd.io/v1', 'GitRepository', name, { spec: { url } });
    const files = (url) => ({
      'flux/sources.yaml': documents(repository('flux-system', OURS), repository('demo', url)),
      'flux/demo.yaml': object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'demo', {
        spec: { path: './deploy', targetNamespace: 'demo', sourceRef: { kind: 'GitRepository', name: 'demo' } },
      }),
      'deploy/awx.yaml': awx({}, 'awx'),
    });
    const namespaces = [THEIRS, 'ssh://git@mirror.example.com/gitops'].map((url) =>
      installationsOf(files(url)).map(({ resource }) => resource.namespace),
    );
    expect(namespaces).toEqual([['awx'], ['demo']]);
  });

  test.each([
    [THEIRS, false],
    [OURS, true],
  ])('a path that is missing from %s breaks the build: %s', (repoURL, breaks) => {
    const base = {
      'apps.yaml': application('other', { repoURL: OURS, path: 'other' }),
      'other/x.yaml': {},
      'awx.yaml': application('awx', { repoURL: OURS, path: 'awx' }),
      'awx/awx.yaml': awx(),
    };
    const head = { ...base, 'awx.yaml': application('awx', { repoURL, path: 'deploy' }) };
    expect(rulesOf(head, base).includes('broken-build')).toBe(breaks);
  });
});

describe('a resource may have more fields than it shows', () => {
  const patched = (kind) => ({
    'kustomization.yaml': { resources: ['awx.yaml'], patches: [{ path: 'local.yaml', target: { kind } }] },
    'awx.yaml': awx(),
  });
  test.each([
    ['under a patch that is not committed', patched('AWX'), true],
    ['but not under one for another object', patched('Secret'), false],
    ['in a patch that nothing uses', { 'size-patch.yaml': awx() }, true],
    [
      'with encrypted values',
      { 'r.yaml': release({ values: values(), valuesFrom: [{ kind: 'Secret', name: 's' }] }) },
      true,
    ],
    ['but not with whole ones', { 'r.yaml': release({ values: values() }) }, false],
  ])('%s', (_, files, partial) => {
    expect(installationsOf(files).map(({ resource }) => isPartial(resource))).toEqual([partial]);
  });
});

describe('a resource that is not built is listed as not checked', () => {
  const stored = object('v1', 'ConfigMap', 'values', {
    data: { 'values.yaml': stringify(values({ web_replicas: 2 })) },
  });
  test.each([
    [
      'x.yaml',
      object('policy.example.com/v1', 'ConfigurationPolicy', 'p', { spec: { objects: [awx({ replicas: 1 })] } }),
    ],
    ['x.yaml', object('helm.fluxcd.io/v1', 'HelmRelease', 'r', { spec: { values: values() } })],
    ['x.yaml', application('a', { chart: 'platform', helm: { valuesObject: { operator: values() } } })],
    ['x.yaml', [{ tasks: [{ helm: { values: values() } }] }]],
    ['x.yaml', stored],
    ['x.yaml', `${stringify(awx({ no_log: true }))}  replicas: #@ data.values.count\n`],
    ['values.yaml.j2', stringify(values())],
  ])('%s: %#', (file, content) => {
    expect(gapsOf({ [file]: content }).map((gap) => gap.file)).toEqual([file]);
  });

  test('but stored values that a release reads are not', () => {
    const files = { 'x.yaml': stored, 'r.yaml': release({ valuesFrom: [{ kind: 'ConfigMap', name: 'values' }] }) };
    expect([replicasIn(files), gapsOf(files)]).toEqual([[2], []]);
  });
});

describe('values arrive', () => {
  const source = { chart: 'awx-operator', helm: { valuesObject: values({ web_replicas: 2 }) } };
  const replicas = (count) => ({ AWX: { spec: { web_replicas: count } } });
  const overClusters = (template) =>
    object('argoproj.io/v1alpha1', 'ApplicationSet', 'awx', {
      spec: {
        generators: [{ clusters: {} }],
        template: { metadata: { name: '{{name}}' }, spec: { source: template } },
      },
    });
  test.each([
    [
      'from each target of a Fleet bundle',
      {
        'fleet.yaml': {
          helm: { chart: 'awx-operator', values: values() },
          targetCustomizations: [2, 3].map((count) => ({ helm: { values: replicas(count) } })),
        },
      },
      [2, 3],
    ],
    ['from a file laid over the common one', { 'values.yaml': values(), 'values-prod.yaml': replicas(2) }, [2]],
    [
      'through the argocd-apps chart',
      {
        'a.yaml': application('all', {
          chart: 'argocd-apps',
          helm: { valuesObject: { applications: { x: { source } } } },
        }),
      },
      [2],
    ],
    [
      'from the values file of each cluster',
      {
        'set.yaml': overClusters({ path: 'chart', helm: { valueFiles: ['env/{{ .metadata.labels.env }}.yaml'] } }),
        'chart/Chart.yaml': umbrella,
        'chart/env/dev.yaml': { 'awx-operator': values({ web_replicas: 2 }) },
        'chart/env/prod.yaml': { 'awx-operator': values({ web_replicas: 3 }) },
      },
      [2, 3],
    ],
  ])('%s', (_, files, expected) => {
    expect([replicasIn(files), gapsOf(files)]).toEqual([expected, []]);
  });

  test('a chart that is installed by hand is reported if it is not enabled', () => {
    expect(rulesOf({ 'Chart.yaml': umbrella, 'values.yaml': { 'awx-operator': replicas(2) } })).toContain(
      'helm-not-enabled',
    );
  });

  test('through the second of two Applications with one name, which is reported', () => {
    const files = { 'a.yaml': documents(application('awx', { chart: 'awx-operator' }), application('awx', source)) };
    expect(replicasIn(files)).toEqual([2]);
    expect(rulesOf(files)).toContain('duplicate-object');
  });
});
