import { describe, expect, it } from 'vitest';
import { indented } from '../../src/yaml/format.ts';
import { fixFiles, renderFiles, reviewFiles } from '../support/repository.ts';
import { application, errors, found, gaps, officialSource, REPOSITORY, specOf, withValues } from './fixtures.ts';

const user = (name) => `AWX:\n  enabled: true\n  spec:\n    admin_user: ${name}\n`;
const CHART =
  'chart:\n  spec:\n    chart: awx-operator\n    version: 3.2.1\n    sourceRef: {kind: HelmRepository, name: awx}';
const helmRelease = (spec, chart = CHART) => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: awx
  namespace: awx
spec:
${indented(`${spec}\n${chart}`, 2)}
`;
const holder = (kind, field, key, text) =>
  `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: settings\n  namespace: awx\n${field}:\n  ${key}: ${text}\n`;
const inline = (values) => `values:\n${indented(values.trimEnd(), 2)}`;

describe('Flux', () => {
  const fromMap = 'valuesFrom:\n  - {kind: ConfigMap, name: settings}';
  const fromSecret = 'valuesFrom:\n  - {kind: Secret, name: settings}';

  it('lays inline values over valuesFrom, and a targetPath over both', () => {
    const map = holder('ConfigMap', 'data', 'values.yaml', `|\n${indented(user('stored'), 4)}\n  port: "30080"`);
    const target = '  - {kind: ConfigMap, name: settings, valuesKey: port, targetPath: AWX.spec.nodeport_port}';
    const release = helmRelease(`${fromMap}\n${target}\n${inline(`${user('inline')}    nodeport_port: 1`)}`);
    expect(specOf({ 'map.yaml': map, 'release.yaml': release })).toMatchObject({
      admin_user: 'inline',
      nodeport_port: 30080,
    });
  });

  it('keeps values from a Secret out of every output', () => {
    const encoded = Buffer.from(user('hidden-name')).toString('base64');
    const files = {
      'secret.yaml': holder('Secret', 'data', 'values.yaml', encoded),
      'release.yaml': helmRelease(fromSecret),
    };
    expect(renderFiles(files)).toHaveLength(1);
    expect(JSON.stringify([renderFiles(files), reviewFiles(files)])).not.toContain('hidden-name');
  });

  it('does not miss a password that encrypted values may hold', () => {
    const values = inline(`${user('a')}customSecrets:\n  enabled: true\n  admin:\n    enabled: true`);
    const secret = holder('Secret', 'stringData', 'values.yaml', 'ENC[AES256_GCM,data:AAAA,type:str]');
    const files = { 'secret.yaml': secret, 'release.yaml': helmRelease(`${fromSecret}\n${values}`) };
    expect(errors(files)).toEqual([]);
    expect(gaps(files)).toEqual([expect.stringContaining('encrypted or not in the repository')]);
  });

  it('follows chartRef to an OCI source', () => {
    const source = `apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: chart, namespace: awx}
spec:
  url: oci://registry.example.com/charts/awx-operator
  ref: {tag: 2.18.0}
`;
    const release = helmRelease(inline(user('a')), 'chartRef: {kind: OCIRepository, name: chart}');
    expect(renderFiles({ 'source.yaml': source, 'release.yaml': release })[0].operatorVersion).toBe('2.18.0');
  });

  it('applies post-renderers to the resource', () => {
    const patch = `postRenderers:
  - kustomize:
      patches:
        - target: {kind: AWX}
          patch: '[{op: remove, path: /spec/security_context_settings}]'`;
    expect(specOf({ 'release.yaml': helmRelease(`${patch}\n${inline(user('a'))}`) })).toEqual({ admin_user: 'a' });
  });

  it('reads the objects of a raw chart, as maps and as templates', () => {
    const values = inline(`templates:
  - |
    apiVersion: eda.ansible.com/v1alpha1
    kind: EDA
    metadata:
      name: {{ .Release.Name }}-eda
    spec:
      automation_server_url: https://awx.example.com`);
    const files = { 'release.yaml': helmRelease(values, CHART.replace('awx-operator', 'raw')) };
    expect(renderFiles(files)).toMatchObject([{ kind: 'EDA', name: 'awx-eda', namespace: 'awx' }]);
  });

  it('says nothing of another chart, whatever its values lack', () => {
    const files = { 'release.yaml': helmRelease(fromSecret, CHART.replace('awx-operator', 'redis')) };
    expect(reviewFiles(files)).toMatchObject({ findings: [], notChecked: [] });
  });
});

describe('Argo CD', () => {
  const withFiles = (names, more = '') =>
    application(`sources:
  - repoURL: ${REPOSITORY}
    chart: awx-operator
    targetRevision: 3.2.1
    helm:
      valueFiles: ${JSON.stringify(names)}${more}
  - {repoURL: "https://git.example.com/gitops.git", ref: values}`);

  it('reads valuesObject in place of values', () => {
    const helm = `values: |\n${indented(`${user('text')}    no_log: true`, 2)}\nvaluesObject:\n${indented(user('object'), 2)}`;
    const spec = specOf({ 'app.yaml': application(officialSource(helm)) });
    expect([spec.admin_user, spec.no_log]).toEqual(['object', undefined]);
  });

  it('types parameters as --set does', () => {
    const parameters = [
      { name: 'AWX.enabled', value: 'true' },
      { name: 'AWX.spec.web_replicas', value: '2' },
      { name: 'AWX.spec.image_version', value: '24', forceString: true },
      { name: 'AWX.spec.ingress_hosts[0].hostname', value: 'awx.example.com' },
      { name: 'AWX.spec.image_pull_secrets', value: '{a,b}' },
      { name: 'AWX.spec.web_resource_requirements.limits.example\\.com/gpu', value: '01' },
    ];
    expect(
      specOf({ 'app.yaml': application(officialSource(`parameters: ${JSON.stringify(parameters)}`)) }),
    ).toMatchObject({
      web_replicas: 2,
      image_version: '24',
      ingress_hosts: [{ hostname: 'awx.example.com' }],
      image_pull_secrets: ['a', 'b'],
      web_resource_requirements: { limits: { 'example.com/gpu': '01' } },
    });
  });

  it('takes value files in order, patterns included', () => {
    const files = { 'base.yaml': user('base'), 'env/a.yaml': user('a'), 'env/b.yaml': user('b') };
    const rendered = renderFiles({ ...files, 'app.yaml': withFiles(['$values/base.yaml', '$values/env/*.yaml']) });
    expect(rendered.map(({ spec }) => spec.admin_user)).toEqual(['b']);
  });

  it('blocks a change that mistypes a value file, unless missing files are ignored', () => {
    const base = { 'base.yaml': user('a'), 'app.yaml': withFiles(['$values/base.yaml']) };
    const names = ['$values/base.yaml', '$values/typo.yaml'];
    expect(errors({ ...base, 'app.yaml': withFiles(names) }, base)).toEqual(['app.yaml:13']);
    expect(errors({ ...base, 'app.yaml': withFiles(names, '\n      ignoreMissingValueFiles: true') }, base)).toEqual(
      [],
    );
  });

  it('takes a value file for one of another repository if not even its first directory is here', () => {
    const base = { 'base.yaml': user('a'), 'app.yaml': withFiles(['$values/base.yaml']) };
    expect(errors({ ...base, 'app.yaml': withFiles(['$values/base.yaml', '$values/teams/awx.yaml']) }, base)).toEqual(
      [],
    );
  });

  it('takes a directory with both a chart and a kustomization for kustomize', () => {
    const files = {
      'app.yaml': application('source: {repoURL: "https://git.example.com/gitops.git", path: awx}', 'tools'),
      'awx/Chart.yaml': 'apiVersion: v2\nname: awx\nversion: 1.0.0\n',
      'awx/kustomization.yaml': 'resources: [awx.yaml]\n',
      'awx/awx.yaml': 'apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata:\n  name: awx\n',
    };
    expect(renderFiles(files).map(({ namespace }) => namespace)).toEqual(['tools']);
  });

  it('fixes a value within the values string', () => {
    const files = {
      'app.yaml': application(
        officialSource('values: |\n  AWX:\n    enabled: true\n    spec:\n      web_replicas: "2"'),
      ),
    };
    expect(fixFiles(files)['app.yaml']).toBe(files['app.yaml'].replace('"2"', '2'));
  });
});

describe('kustomize helmCharts', () => {
  const withInline = (more) => {
    const files = withValues(user('file'));
    const lines = `valuesInline:\n${indented(user('inline'), 2)}\n${more}`;
    return {
      ...files,
      'more.yaml': user('more'),
      'kustomization.yaml': `${files['kustomization.yaml']}${indented(lines, 4)}\n`,
    };
  };

  it.each([
    ['', 'inline'],
    ['valuesMerge: merge', 'file'],
    ['additionalValuesFiles: [more.yaml]', 'more'],
  ])('with %j takes the %s value', (more, expected) => {
    expect(renderFiles(withInline(more)).find(({ namespace }) => namespace === 'awx').spec.admin_user).toBe(expected);
  });

  it('gives the same findings for a values file with CRLF and a byte order mark', () => {
    const files = withValues(`${user('a')}  nmae: b`);
    const saved = { ...files, 'values.yaml': `\uFEFF${files['values.yaml'].replaceAll('\n', '\r\n')}` };
    expect([found(files), found(saved)]).toEqual([
      ['helm-unread-value values.yaml:5'],
      ['helm-unread-value values.yaml:5'],
    ]);
  });
});

describe('other tools', () => {
  it('reviews a values file that nothing names, on an assumed release', () => {
    const files = { 'awx/my-values.yml': `${user('a')}  postgres:\n    enabled: true\n` };
    expect(reviewFiles(files).installations).toMatchObject([{ name: 'awx', release: { certainty: 'assumed' } }]);
    expect(found(files)).toEqual([]);
  });

  it.each([
    ['install.sh', 'helm upgrade --install awx repo/awx-operator \\\n  -n tools --version 2.7.2 -f ./awx.yaml\n'],
    [
      'main.tf',
      'resource "helm_release" "awx" {\n  chart = "awx-operator"\n  namespace = "tools"\n  version = "2.7.2"\n\n  values = [file("awx.yaml")]\n}\n',
    ],
  ])('takes the version and namespace of a values file from %s', (name, text) => {
    const [{ namespace, release }] = reviewFiles({ 'awx/awx.yaml': user('a'), [`awx/${name}`]: text }).installations;
    expect([namespace, release.version, release.at.file]).toEqual(['tools', '2.7.2', `awx/${name}`]);
  });

  it('leaves alone a file that merely has an AWX key', () => {
    expect(renderFiles({ 'dashboard.yaml': 'AWX:\n  href: https://awx.example.com\n' })).toEqual([]);
  });

  it('renders a k3s HelmChart', () => {
    const chart = `apiVersion: helm.cattle.io/v1
kind: HelmChart
metadata: {name: awx, namespace: kube-system}
spec:
  chart: awx-operator
  repo: ${REPOSITORY}
  version: 2.19.0
  targetNamespace: tools
  set: {AWX.name: lab}
  valuesContent: |
${indented(user('a'), 4)}`;
    expect(renderFiles({ 'awx.yaml': chart })).toMatchObject([
      { name: 'lab', namespace: 'tools', operatorVersion: '2.19.0' },
    ]);
  });

  const helmfile = `releases:
  - name: awx
    namespace: tools
    chart: community/awx-operator
    version: 2.18.0
    values: [values.yaml.gotmpl]
`;

  it('renders a helmfile, with what its templates fill in unknown', () => {
    const files = {
      'helmfile.yaml': helmfile,
      'values.yaml.gotmpl': `${user('a')}    web_replicas: {{ .Values.count }}\n`,
    };
    expect(renderFiles(files)).toMatchObject([{ namespace: 'tools', operatorVersion: '2.18.0' }]);
    expect(errors(files)).toEqual([]);
  });

  it("lists values with logic that hold a resource, whatever the release's chart", () => {
    const values = 'resources:\n{{- range .Values.sites }}\n  - apiVersion: awx.ansible.com/v1beta1\n{{- end }}\n';
    const files = { 'helmfile.yaml': helmfile.replace('awx-operator', 'objects'), 'values.yaml.gotmpl': values };
    expect(gaps(files)).toEqual([expect.stringMatching(/^values.yaml.gotmpl: /)]);
  });

  it('lists a helmfile with logic as not checked', () => {
    const files = { 'helmfile.yaml': `{{ if .Values.on }}\n${helmfile}{{ end }}\n` };
    expect(gaps(files)).toEqual([expect.stringMatching(/^helmfile.yaml: /)]);
  });
});
