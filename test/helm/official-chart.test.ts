import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fixFiles, renderFiles, reviewFiles } from '../support/repository.ts';
import { errors, found, gaps, specOf, withValues } from './fixtures.ts';

const ON = 'AWX:\n  enabled: true\n';
const database = (password) =>
  `${ON}  postgres:\n    enabled: true\n    host: db\n    port: 5432\n    dbName: awx\n    password: ${password}`;
const secrets = (lines) => `${ON}customSecrets:\n  enabled: true\n${lines}`;
const fixed = (values, version?) => fixFiles(withValues(values, version))['values.yaml'];

describe('the resource', () => {
  it('gets the defaults of the chart, and the fields that its Secrets and volumes add', () => {
    const values = `${secrets('  admin: {enabled: true, password: x, secretName: login}')}
customVolumes:
  postgres: {enabled: true, size: 20Gi}`;
    expect(specOf(withValues(values))).toEqual({
      admin_user: 'admin',
      admin_password_secret: 'login',
      postgres_storage_class: 'awx-postgres-volume',
      postgres_storage_requirements: { requests: { storage: '20Gi' } },
      security_context_settings: { runAsGroup: 0, runAsUser: 0, fsGroup: 0, fsGroupChangePolicy: 'OnRootMismatch' },
    });
  });

  it('is read from values that a chart too old for them ignores', () => {
    expect(renderFiles(withValues(ON, '0.24.0'))).toEqual([]);
    expect(found(withValues(ON, '0.24.0'))).toEqual(['helm-unread-value values.yaml:1']);
  });

  it('comes from extraDeploy, with references expanded and lines kept', () => {
    const files = withValues(`site: lab
extraDeploy:
  - |
    apiVersion: awx.ansible.com/v1beta1
    kind: AWX
    metadata:
      name: {{ .Values.site }}-awx
    spec:
      hostname: {{ include "host" . }}
      web_replicaz: 2`);
    expect(renderFiles(files)[0].name).toBe('lab-awx');
    expect(errors(files)).toEqual(['values.yaml:10']);
    expect(found(files)).toEqual([]);
  });

  it('is not checked where extraDeploy has logic', () => {
    const files = withValues(
      'extraDeploy:\n  - |\n    {{- if .Values.x }}\n    apiVersion: awx.ansible.com/v1beta1\n    {{- end }}',
    );
    expect(gaps(files)).toEqual([expect.stringContaining('template with logic')]);
  });
});

describe('the version', () => {
  it.each([
    ['3.0.0', '2.19.1', 'pinned'],
    ['v2.15.0', '2.15.0', 'pinned'],
    ['"2.12.x"', '2.12.2', 'pinned'],
    ['">=2.5.0, <2.7.0"', '2.6.0', 'pinned'],
    ['">=2.0.0"', '2.19.1', 'assumed'],
    ['${VERSION}', '2.19.1', 'assumed'],
    ['3.9.0', '2.19.1', 'nearest'],
  ])('%s means operator %s, %s', (written, version, certainty) => {
    expect(reviewFiles(withValues(ON, written)).installations[0].release).toMatchObject({ version, certainty });
  });

  it('gives way to an image that the values choose', () => {
    const values = `${ON}operator-controller-containers:\n  awx-manager:\n    image: mirror.example.com/awx-operator:2.18.0`;
    const { release } = reviewFiles(withValues(values)).installations[0];
    expect(release).toMatchObject({ version: '2.18.0', crdVersion: '2.19.1', at: { file: 'values.yaml', line: 5 } });
  });
});

describe('traps', () => {
  it.each([
    ['a spec without the switch', 'AWX:\n  spec:\n    no_log: true', 'helm-not-enabled', 2],
    ['the string "false"', 'AWX:\n  enabled: "false"', 'helm-not-enabled', 2],
    ['an entry without its own switch', secrets('  admin:\n    password: x'), 'helm-not-enabled', 5],
    [
      'a projects volume without persistence',
      `${ON}customVolumes:\n  projects:\n    enabled: true`,
      'helm-not-enabled',
      5,
    ],
    ['an empty spec', `${ON}  spec:`, 'helm-render-fails', 3],
    ['a missing password', secrets('  admin:\n    enabled: true'), 'helm-render-fails', 6],
    ['a numeric admin password', secrets('  admin:\n    enabled: true\n    password: 1234'), 'helm-render-fails', 7],
    ['a numeric database password', database('"1234"'), 'helm-unquoted-value', 8],
    ['a password with a comment mark', database('"ab #cd"'), 'helm-unquoted-value', 8],
    ['a password that starts with a star', database('"*abc"'), 'helm-unquoted-value', 8],
    ['a database with no host', `${ON}  postgres:\n    enabled: true`, 'helm-conflicting-values', 4],
    [
      'an ignored host path',
      `${ON}customVolumes:\n  postgres:\n    enabled: true\n    hostPath: /srv`,
      'helm-unread-value',
      6,
    ],
    [
      'two storage classes',
      `${ON}  spec:\n    postgres_storage_class: a\ncustomVolumes:\n  postgres:\n    enabled: true\n    storageClassName: b`,
      'helm-conflicting-values',
      8,
    ],
    [
      'containers with no image',
      'operator-controller:\n  spec:\n    template:\n      spec:\n        containers:\n          - name: awx-manager',
      'helm-list-replaced',
      5,
    ],
  ])('reports %s', (_, values, rule, line) => {
    expect(found(withValues(values))).toEqual([`${rule} values.yaml:${line}`]);
  });

  it.each([
    ['a section that is switched off on purpose', 'AWX:\n  enabled: false\n  spec:\n    no_log: true'],
    ['a placeholder for a password', database('${PASSWORD}')],
    ['an anchor', `x-size: &size {cpu: 1}\n${ON}  spec:\n    web_resource_requirements:\n      requests: *size`],
    ['an empty default of an older chart', `${ON}controller: {}`],
  ])('passes %s', (_, values) => {
    expect(found(withValues(values))).toEqual([]);
  });

  it('never shows the password', () => {
    const { findings } = reviewFiles(withValues(database('"48151623"')));
    expect(JSON.stringify(findings.map(({ edits, ...shown }) => shown))).not.toContain('48151623');
  });
});

describe('fixes', () => {
  it.each([
    ['AWX:\n  spec:\n    no_log: true', 'AWX:\n  spec:\n    no_log: true\n  enabled: true\n'],
    [`${ON}  nmae: lab`, `${ON}  name: lab\n`],
    [
      `${ON}  spec:\n    no_log: true\n  admin_email: a@example.com`,
      `${ON}  spec:\n    no_log: true\n    admin_email: a@example.com\n`,
    ],
    [`${ON}  spec:`, ON],
    [`${ON}  spec.no_log: true`, `${ON}  spec:\n    no_log: true\n`],
    [
      `${ON}priorityClassName: high`,
      `${ON}operator-controller:\n  spec:\n    template:\n      spec:\n        priorityClassName: high\n`,
    ],
  ])('repairs %j', (values, expected) => {
    expect(fixed(values)).toBe(expected);
  });

  it('moves a section to the top level', () => {
    const files = {
      ...withValues(''),
      'values.yaml': fixed(`${ON}  customVolumes:\n    postgres:\n      enabled: true`),
    };
    expect(specOf(files).postgres_storage_class).toBe('awx-postgres-volume');
  });

  it('quotes a database password so that it survives the template', () => {
    expect(found({ ...withValues(''), 'values.yaml': fixed(database('"1234"')) })).toEqual([]);
  });
});

it('reviews values of any shape without throwing', async () => {
  const key = fc.constantFrom(
    ...'AWX enabled spec postgres name customSecrets admin cpPullCredentials dockerconfig customVolumes projects extraDeploy operator-controller operator-controller-containers awx-manager template containers env __proto__'.split(
      ' ',
    ),
  );
  const { map } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(true, null, 0, '', 'a', '{{ x }}'),
      tie('map'),
      tie('map'),
      fc.array(tie('value'), { maxLength: 2 }),
    ),
    map: fc.dictionary(key, tie('value'), { maxKeys: 5 }).map((each) => ({ enabled: true, ...each })),
  }));
  const property = fc.property(map, (values) => {
    expect(reviewFiles(withValues(JSON.stringify(values))).findings).toBeInstanceOf(Array);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
