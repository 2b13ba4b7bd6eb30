import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { fixFiles, renderFiles, reviewFiles } from '../support/repository.ts';
import {
  application,
  errors,
  found,
  gaps,
  hasHelm,
  officialSource,
  ownSource,
  REPOSITORY,
  specOf,
} from './fixtures.ts';

const metadata = (name, more = '') => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${more}`;
const dependency = (more = '', version = '3.2.1') =>
  `dependencies:\n  - name: awx-operator\n    version: ${version}\n    repository: ${REPOSITORY}\n${more}`;
const HEAD = 'apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata:\n  name: awx\nspec:\n';

/** The spec starts on line 6 of the template. */
const chart = (spec, values = '', more = {}) => ({
  'app.yaml': application(ownSource()),
  'chart/Chart.yaml': metadata('site'),
  'chart/values.yaml': `${values}\n`,
  'chart/templates/awx.yaml': `${HEAD}${spec}\n`,
  ...more,
});

afterEach(() => vi.unstubAllEnvs());

describe('an umbrella chart', () => {
  const umbrella = (values, entry = dependency(), more = {}) => ({
    'chart/Chart.yaml': metadata('site', entry),
    'chart/values.yaml': `${values}\n`,
    ...more,
  });
  const ON = 'awx-operator:\n  AWX:\n    enabled: true';

  it('needs no helm', () => {
    vi.stubEnv('PATH', '');
    expect(reviewFiles(umbrella(ON))).toMatchObject({ installations: [{ name: 'awx' }], notChecked: [] });
  });

  it('has values at the top level moved under the dependency', () => {
    const files = umbrella('AWX:\n  enabled: true');
    expect(found(files)).toEqual(['helm-unread-value chart/values.yaml:1']);
    expect(fixFiles(files)['chart/values.yaml']).toBe(`${ON}\n`);
  });

  it('has fields of the resource at the top level reported once', () => {
    const files = umbrella('service_type: NodePort\nadmin_user: ops\nno_log: true');
    expect(found(files)).toEqual(['helm-unread-value chart/values.yaml:1']);
  });

  it('needs no repository for a dependency whose archive is committed', () => {
    const entry = dependency().replace(REPOSITORY, 'https://ansible.github.io/awx-operator/');
    expect(found(umbrella(ON, entry))).toEqual(['helm-chart-unavailable chart/Chart.yaml:7']);
    expect(found(umbrella(ON, entry, { 'chart/charts/awx-operator-3.2.1.tgz': '' }))).toEqual([]);
  });

  it('follows a condition, which counts as read', () => {
    const entry = dependency('    condition: awx-operator.install\n');
    expect(renderFiles(umbrella(`${ON}\n  install: false`, entry))).toEqual([]);
    expect(found(umbrella(`${ON}\n  install: true`, entry))).toEqual([]);
  });

  it('takes a range from Chart.lock', () => {
    const files = umbrella(ON, dependency('', '^2.0.0'), { 'chart/Chart.lock': dependency('', '2.15.0') });
    expect(renderFiles(files)[0].operatorVersion).toBe('2.15.0');
  });

  it('is rendered once for each environment beside it', () => {
    const named = (name) => `awx-operator:\n  AWX:\n    name: ${name}\n`;
    const more = { 'chart/values-dev.yaml': named('dev'), 'chart/values2.yaml': named('prod') };
    expect(renderFiles(umbrella(ON, dependency(), more)).map(({ name }) => name)).toEqual(['dev', 'prod']);
  });

  it('does not go round in circles', () => {
    const entry = dependency('  - {name: site, repository: "file://."}\n');
    expect(renderFiles(umbrella(ON, entry))).toHaveLength(1);
  });
});

describe.skipIf(process.platform === 'win32')('running helm', () => {
  /** A stand-in that records its environment and the files it was given. */
  function fakeHelm(script = '') {
    const directory = mkdtempSync(join(tmpdir(), 'fake-helm-'));
    onTestFinished(() => rmSync(directory, { recursive: true }));
    const log = join(directory, 'log');
    writeFileSync(log, '');
    writeFileSync(
      join(directory, 'helm'),
      `#!/bin/sh\n{ echo RUN "$@"; env; find . -type f; cat chart/Chart.yaml; } >> ${log}\n${script}\n`,
    );
    chmodSync(join(directory, 'helm'), 0o755);
    vi.stubEnv('PATH', `${directory}:/usr/bin:/bin`);
    return () => readFileSync(log, 'utf8');
  }

  it('lists the chart as not checked without it', () => {
    vi.stubEnv('PATH', '');
    expect(gaps(chart('  no_log: true'))).toEqual([expect.stringMatching(/^chart\/Chart.yaml: .*needs `helm`/)]);
  });

  it('passes on no variable, schema, archive or dependency', () => {
    const log = fakeHelm();
    vi.stubEnv('GITHUB_TOKEN', 'made-up-token');
    reviewFiles(
      chart('  hostname: {{ .Files.Get "host.txt" }}', '', {
        'chart/Chart.yaml': metadata('site', dependency()),
        'chart/host.txt': 'awx.example.com',
        'chart/values.schema.json': '{}',
        'chart/charts/other-1.0.0.tgz': '',
        'outside.txt': '',
      }),
    );
    expect(log()).toContain('./chart/host.txt');
    expect(log()).not.toMatch(/made-up-token|schema|\.tgz|outside|github\.io|--enable-dns|--dependency-update/);
  });

  it('runs once for a chart that a change leaves alone, and never for an unrelated one', () => {
    const log = fakeHelm();
    const other = { 'web/Chart.yaml': metadata('web'), 'web/templates/a.yaml': '# links to awx\nkind: ConfigMap\n' };
    const base = chart('  no_log: true', '', other);
    reviewFiles({ ...base, 'app.yaml': `${base['app.yaml']}# a comment\n` }, base);
    expect(log().match(/^RUN/gm)).toHaveLength(1);
  });

  it('does not repeat what helm prints', () => {
    fakeHelm('echo "Error: execution error at (site/templates/awx.yaml:6:3): bad password hunter2" >&2; exit 1');
    expect(gaps(chart('  no_log: true'))).toEqual([expect.stringContaining('`chart/templates/awx.yaml` stops at')]);
    expect(JSON.stringify(reviewFiles(chart('  no_log: true')))).not.toContain('hunter2');
  });

  it('ends the run when the output passes its limit', () => {
    fakeHelm('exec head -c 20000000 /dev/zero');
    expect(() => reviewFiles(chart('  no_log: true'))).toThrow(/chart\/Chart.yaml: .*16 MiB/);
  });
});

describe.skipIf(!hasHelm)('a chart with templates', () => {
  it.each([
    ['AWX:\n  enabled: true\n  spec:\n    web_replicas: {{ .Values.count }}', 'values.yaml:1'],
    ['AWX:\n  enabled: true\n  spec:\n    web_replicas: two', 'templates/app.yaml:17'],
    ['{{- toYaml .Values.chart | nindent 8 }}', 'values.yaml:6'],
  ])("blames a value within an Application's values: %#", (text, place) => {
    const files = {
      'apps/Chart.yaml': 'apiVersion: v2\nname: apps\nversion: 1.0.0\n',
      'apps/values.yaml':
        'count: two\nchart:\n  AWX:\n    spec:\n      no_log: true\n      web_replicas: two\n    enabled: true\n',
      'apps/templates/app.yaml': application(officialSource(`values: |\n${text.replace(/^/gm, '  ')}`)),
    };
    expect(errors(files)).toEqual([`apps/${place}`]);
  });

  it('leads to AWX through Applications that only its values name', () => {
    const files = {
      'apps/Chart.yaml': 'apiVersion: v2\nname: apps\nversion: 1.0.0\n',
      'apps/values.yaml': 'path: stacks/awx\n',
      'apps/templates/app.yaml': application('source:\n  path: {{ .Values.path }}', 'auto').replace('awx', 'any'),
      'stacks/awx/x.yaml': 'apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata:\n  name: awx\n',
    };
    expect(reviewFiles(files).installations).toMatchObject([{ namespace: 'auto' }]);
  });

  it.each([
    ['a literal', '  no_log: true\n  web_replicaz: 2', '', 'templates/awx.yaml:7'],
    [
      'a value, among equal ones',
      '  web_replicas: {{ .Values.web.count | quote }}',
      'task:\n  count: 2\nweb:\n  count: 2',
      'values.yaml:4',
    ],
    [
      'a key that toYaml copies',
      '  no_log: true\n  {{- toYaml .Values.spec | nindent 2 }}',
      'spec:\n  replicas: 1\n  bogus: 1',
      'values.yaml:3',
    ],
    ['a key written in the template', '  bogus: {{ .Values.x }}', 'x: 1', 'templates/awx.yaml:6'],
    [
      'a line within a block',
      '  web_extra_env: |\n    - name: {{ .Values.name }}\n      value: true',
      'name: A',
      'templates/awx.yaml:8',
    ],
    [
      'an item of a range',
      '  extra_settings:\n  {{- range .Values.settings }}\n    - setting: {{ .name }}\n      value: {{ .text | quote }}\n  {{- end }}',
      'settings:\n  - name: SESSION_COOKIE_AGE\n    text: "1"\n  - name: TOWER_URL_BASE\n    text: https://awx.example.com',
      'values.yaml:5',
    ],
    [
      'a branch',
      '  {{- if .Values.x }}\n  web_replicas: "1"\n  {{- else }}\n  web_replicas: 2\n  {{- end }}',
      'x: true',
      'templates/awx.yaml:7',
    ],
    [
      'a list that toYaml turns into a string',
      '  tolerations: |\n    {{- toYaml .Values.tolerations | nindent 4 }}',
      'tolerations:\n  - key: a\n    operator: Exist',
      'values.yaml:3',
    ],
  ])('blames %s', (_, spec, values, place) => {
    expect(errors(chart(spec, values))).toEqual([`chart/${place}`]);
  });

  it('blames a value that arrives through a named template', () => {
    const helpers = {
      'chart/templates/_web.tpl': '{{- define "web" -}}\nweb_replicas: {{ .count | quote }}\n{{- end }}\n',
    };
    const files = chart('  {{- include "web" .Values.web | nindent 2 }}', 'web:\n  count: 2', helpers);
    expect(errors(files)).toEqual(['chart/values.yaml:2']);
  });

  it('fixes the values file, and leaves the template alone', () => {
    const files = chart('  {{- toYaml .Values.spec | nindent 2 }}', 'spec:\n  web_replicas: "2"');
    expect(fixFiles(files)).toEqual({ ...files, 'chart/values.yaml': 'spec:\n  web_replicas: 2\n' });
  });

  it('renders a subchart under its alias, with the values of its parent', () => {
    const files = {
      'app.yaml': application(ownSource()),
      'chart/Chart.yaml': metadata(
        'site',
        'dependencies:\n  - {name: instance, alias: main, repository: "file://../instance"}\n',
      ),
      'chart/values.yaml': 'main:\n  spec:\n    bogus: 1\n',
      'instance/Chart.yaml': metadata('instance'),
      'instance/templates/awx.yaml': `${HEAD}  {{- toYaml .Values.spec | nindent 2 }}\n`,
    };
    expect(renderFiles(files)).toHaveLength(1);
    expect(errors(files)).toEqual(['chart/values.yaml:3']);
  });

  it('lets its templates read the defaults of the official chart', () => {
    const spec = '  admin_user: {{ index .Values "awx-operator" "AWX" "spec" "admin_user" }}';
    expect(specOf(chart(spec, '', { 'chart/Chart.yaml': metadata('site', dependency()) }))).toEqual({
      admin_user: 'admin',
    });
  });

  it('takes a random value as unknown', () => {
    expect(specOf(chart('  admin_user: {{ randAlpha 20 }}'))).toEqual({ admin_user: '<unknown>' });
  });

  it('blocks a change that breaks a template', () => {
    const base = chart('  no_log: true');
    expect(errors(chart('  no_log: {{ nope }}'), base)).toEqual(['chart/templates/awx.yaml:6']);
  });

  it('does not block where a dependency that is not here may define a template', () => {
    const more = {
      'chart/Chart.yaml': metadata('site', 'dependencies:\n  - {name: common, repository: "oci://example.com/x"}\n'),
    };
    const head = chart('  admin_user: {{ include "common.name" . }}', '', more);
    expect(errors(head, chart('  no_log: true', '', more))).toEqual([]);
    expect(gaps(head)).toHaveLength(1);
  });
});
