import { describe, expect, test } from 'vitest';
import { OBJECT_RULES } from '../../src/rules/objects/index.ts';
import { exampleFiles, fixFiles, reviewFiles } from '../support/repository.ts';

const IDS = OBJECT_RULES.map(({ id }) => id);
const HASH = 'a'.repeat(64);

const found = (files) => reviewFiles(files).findings.filter(({ rule }) => IDS.includes(rule));
/** Each finding as its severity, its rule and the text of its line. */
const summary = (files) =>
  found(files).map(
    ({ severity, rule, file, line }) => `${severity} ${rule} ${files[file].split('\n')[line - 1].trim()}`,
  );

const block = (field, ...lines) => `${field}: |\n${lines.map((line) => `  ${line}\n`).join('')}`;
const manifest = (kind, body) => ({
  'extra.yaml': `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: extra\n${body}\n`,
});
const named = (name, files = {}) => {
  const all = exampleFiles({ spec: 'ingress_type: ingress', files });
  return { ...all, 'awx.yaml': all['awx.yaml'].replace('name: awx', `name: ${name}`) };
};

describe('a mistake gets one finding on its line, and a fix that keeps the intent', () => {
  test.each([
    [block('web_extra_env', '- name: A', '  value: 1.10'), 'value: 1.10', /value: ["']1\.10["']/],
    [block('web_extra_env', '- name: A', '  value: {"a": 1}'), 'value: {"a": 1}', /value: '\{"a": 1}'/],
    [block('web_extra_env', '- A=b'), '- A=b', /- name: A\s+value: b/],
    [block('web_extra_env', '- DEBUG: yes'), '- DEBUG: yes', /- name: DEBUG\s+value: ["']yes["']/],
    [
      block('web_extra_env', '- name: A', '  valueFrom:', '    fieldRef:', '      fieldPath: metadata.labels[app]'),
      /^fieldPath/,
      /labels\['app']/,
    ],
    [block('tolerations', '- key: a', '  operator: exists'), 'operator: exists', /operator: Exists/],
    [block('tolerations', '- a=b:NoSchedule'), '- a=b:NoSchedule', /key: a\s+operator: Equal\s+value: b\s+effect/],
    [block('extra_volumes', '- name: a', '  configMap: b'), 'configMap: b', /configMap:\s+name: b/],
    [block('extra_volumes', '- name: a', '  secret:', '    name: b'), 'name: b', /secretName: b/],
    [block('extra_volumes', '- name: a', '  secret: {secretName: b, defaultMode: 644}'), /644/, /defaultMode: 420/],
    ['security_context_settings:\n  runAsUser: "1000"', 'runAsUser: "1000"', /runAsUser: 1000/],
    ['security_context_settings:\n  supplementalGroups: 5', 'supplementalGroups: 5', /- 5/],
    ['ingress_type: ingress\nhostname: https://AWX.example.com\ningress_tls_secret: a', /^hostname/, /hostname: awx\./],
    ['image_pull_secrets: ["123"]', /123/, /'"123"'/],
    [`image: mirror/awx\nimage_version: sha256:${HASH}`, /^image_version/, /awx@sha256\s+image_version: a{64}/],
    ['image: mirror/awx:1.2.3\nimage_version: 1.2.3', 'image: mirror/awx:1.2.3', /image: mirror\/awx\n/],
    [
      block('extra_volumes', '- name: my_data', '  emptyDir: {}') +
        block('web_extra_volume_mounts', '- {name: my_data, mountPath: /a}') +
        block('task_extra_volume_mounts', '- {name: my_data, mountPath: /a}'),
      '- name: my_data',
      /my-data[\s\S]+my-data[\s\S]+my-data/,
    ],
  ])('%j', (spec, line, fixed) => {
    const files = exampleFiles({ spec });
    const [only, ...others] = summary(files);
    expect(others).toEqual([]);
    expect(only).toMatch(/^error /);
    expect(only.replace(/^\S+ \S+ /, '')).toMatch(line);
    const after = fixFiles(files);
    expect(after['awx.yaml']).toMatch(fixed);
    expect(found(after)).toEqual([]);
  });
});

describe('blame', () => {
  test('goes to a limit that is below the default request', () => {
    const spec =
      'automation_server_url: https://a.example.com\napi:\n  resource_requirements:\n    limits:\n      memory: 128Mi';
    expect(summary(exampleFiles({ kind: 'EDA', release: 'main', spec }))).toEqual([
      'error refused-object memory: 128Mi',
    ]);
  });

  test("goes to the user's side of a clash with the operator", () => {
    const files = exampleFiles({ spec: block('extra_volumes', '- name: rsyslog-socket', '  emptyDir: {}') });
    expect(summary(files)).toEqual(['error refused-object - name: rsyslog-socket']);
    expect(found(files)[0].message).toContain('comes from the operator');
  });

  test('goes to a long name once, with the length that would do', () => {
    const findings = found(named('a'.repeat(60)));
    expect(findings.map(({ path }) => path)).toEqual(['metadata.name']);
    const longest = Number(/at most (\d+) characters\.$/.exec(findings[0].message)[1]);
    expect([longest, longest + 1].map((length) => found(named('a'.repeat(length))).length)).toEqual([0, 1]);
  });

  test('spares what the operator itself misspells', () => {
    expect(summary(exampleFiles({ spec: 'service_type: LoadBalancer\nloadbalancer_ip: 192.0.2.1' }))).toEqual([]);
  });

  test('spares a Secret that the operator would not find, and so not mount', () => {
    expect(summary(exampleFiles({ spec: 'bundle_cacert_secret: MyBundle' }))).toEqual([]);
  });

  test('spares a placeholder, but not its neighbour', () => {
    const spec = block('tolerations', '- key: a', '  operator: ${OPERATOR}', '  effect: Never');
    expect(summary(exampleFiles({ spec }))).toEqual(['error refused-object effect: Never']);
  });
});

test.each([
  [undefined, ['warning']],
  ['1.34', ['error']],
  ['1.36', []],
])('judges a name that starts with a digit on Kubernetes %s', (version, severities) => {
  const files = version ? { '.github/awx-policy.yml': `clusters:\n  - kubernetes: "${version}"\n` } : {};
  expect(found(named('1awx', files)).map(({ severity }) => severity)).toEqual(severities);
});

test('warns of a key one level too high, and moves it', () => {
  const files = exampleFiles({ spec: block('web_extra_env', '- name: A', '  secretKeyRef: {name: a, key: b}') });
  expect(summary(files)).toEqual(['warning dropped-field secretKeyRef: {name: a, key: b}']);
  expect(fixFiles(files)['awx.yaml']).toMatch(/valueFrom:\s+\{? ?secretKeyRef/);
});

describe('keys that a pod needs', () => {
  const spec = (more = '') =>
    block('web_extra_env', '- name: A', `  valueFrom: {secretKeyRef: {name: extra, key: tokn${more}}}`);
  const files = manifest('Secret', 'stringData:\n  token: example-value');

  test('must be in a Secret that the repository shows', () => {
    const all = exampleFiles({ spec: spec(), files });
    expect(found(all).map(({ rule }) => rule)).toEqual(['pod-cannot-start']);
    expect(fixFiles(all)['awx.yaml']).toContain('key: token');
  });

  test('may be optional, or in a Secret that it does not show', () => {
    expect(found(exampleFiles({ spec: spec(', optional: true'), files }))).toEqual([]);
    expect(found(exampleFiles({ spec: spec() }))).toEqual([]);
  });

  test('must be in a ConfigMap that the repository shows', () => {
    const volume = block('extra_volumes', '- name: a', '  configMap: {name: extra, items: [{key: other, path: a}]}');
    const all = exampleFiles({ spec: volume, files: manifest('ConfigMap', 'data:\n  settings: a') });
    expect(found(all).map(({ rule }) => rule)).toEqual(['pod-cannot-start']);
  });
});

describe("the repository's Secrets", () => {
  const withSecret = (body) => exampleFiles({ spec: 'image_pull_secrets: [extra]', files: manifest('Secret', body) });

  test.each([
    ['stringData:\n  port: 5432', /port: ["']5432["']/],
    [
      'data:\n  user: postgres\n  password: example-value\n  port: 5432',
      /stringData:\n {2}user: postgres[\s\S]+["']5432["']/,
    ],
    ['data:\n  user: YXd4\n  password: example-value', /user: YXd4\n {2}password: ZXhhbXBsZS12YWx1ZQ==/],
    ['stringdata:\n  password: example-value', /stringData/],
  ])('get one error and a fix for %j, which shows no value', (body, fixed) => {
    const findings = found(withSecret(body));
    expect(findings.map(({ rule, severity }) => `${severity} ${rule}`)).toEqual(['error invalid-secret']);
    expect(findings[0].message).not.toMatch(/example-value|5432/);
    expect(fixFiles(withSecret(body))['extra.yaml']).toMatch(fixed);
  });

  test('get no fix for damaged base64', () => {
    expect(found(withSecret('data:\n  password: ZXhhbXBsZS12YWx1ZQ')).map(({ fix }) => fix)).toEqual([undefined]);
  });

  test.each(['data:\n  password: ${PASSWORD}', 'data:\n  password: ENC[AES256_GCM,data:a]\nsops:\n  version: 3.9.0'])(
    'are left alone with %j',
    (body) => expect(found(withSecret(body))).toEqual([]),
  );

  test('are judged even if the resource does not name them', () => {
    expect(found(exampleFiles({ spec: '', files: manifest('Secret', 'data:\n  a: b') }))).toHaveLength(1);
  });

  test('are not judged in a sample that no build lists', () => {
    const files = exampleFiles({ spec: 'image_pull_secrets: [extra]' });
    expect(found({ ...files, 'secret.example.yaml': manifest('Secret', 'data:\n  a: b')['extra.yaml'] })).toEqual([]);
  });

  test('may get the keys of their type from files that are not committed', () => {
    const files = exampleFiles({ spec: '' });
    files['kustomization.yaml'] +=
      'secretGenerator:\n  - name: tls\n    type: kubernetes.io/tls\n    files: [tls.crt, tls.key]\n';
    expect(found(files)).toEqual([]);
  });
});

test.each(['Data', 'stringdata'])('a Secret with `%s` gets one error', (section) => {
  const secret = `apiVersion: v1\nkind: Secret\nmetadata: {name: login}\n${section}: {password: bWFkZS11cA==}\n`;
  const { findings } = reviewFiles(
    exampleFiles({ spec: 'admin_password_secret: login', files: { 'secret.yaml': secret } }),
  );
  expect(findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule)).toEqual(['invalid-secret']);
});
