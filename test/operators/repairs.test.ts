import { describe, expect, it } from 'vitest';
import { afterFix, errorsOf, findingsOf, reported } from './support.ts';

const INGRESS = 'ingress_type: ingress\nhostname: a.example.com\n';
const annotations = (text) => `${INGRESS}ingress_annotations: ${text}`;
const eda = (spec) => ({ kind: 'EDA', release: 'main', spec: `automation_server_url: https://a.example.com\n${spec}` });

describe('a mistake with one evident meaning', () => {
  it.each([
    [annotations('|\n  a.io/x: "1"\n  a.io/y=true'), '"a.io/x":"1","a.io/y":"true"'],
    [annotations('|\n  a.io/x:b'), '"a.io/x":"b"'],
    [annotations('|\n  "a.io/x": "1",\n  "a.io/y": "2"'), '"a.io/x":"1","a.io/y":"2"'],
    [annotations('"a.io/x: b, a.io/y: d"'), '"a.io/x":"b","a.io/y":"d"'],
    [annotations('>\n  a.io/x: b\n  a.io/y: 600'), '"a.io/x":"b","a.io/y":"600"'],
    [annotations('|\n  annotations:\n    a.io/x: b'), '"annotations":{"a.io/x":"b"}'],
    [annotations('|\n  a.io/expires: 2027-01-31'), '"a.io/expires":"2027-01-31"'],
    ['task_extra_env: |\n  - name: A\n    value: 2027-01-31T10:00:00Z', '"value":"2027-01-31T10:00:00Z"'],
    ['task_extra_env: |\n  name: A\n  value: b\n  name: C\n  value: 5', '"A","value":"b"},{"name":"C","value":"5"'],
    ['task_extra_env: |\n  MODE: 010\n  VERSION: 1.10', '"value":"010"},{"name":"VERSION","value":"1.10"'],
    ['task_extra_env: >\n  - name: A\n  value: b', '{"name":"A","value":"b"}'],
    ['task_extra_env: |\n  export A=b', '{"name":"A","value":"b"}'],
    ['task_extra_env:\n  - A=b', '{"name":"A","value":"b"}'],
    ['task_extra_env: |\n  - name: A\n  - value: b', '{"name":"A","value":"b"}'],
    ['task_extra_env: |\n  - key: A\n    value: b', '{"name":"A","value":"b"}'],
    ['task_extra_env: |\n  - name: A\n    value:\n      secretKeyRef: {name: x, key: k}', '"A","valueFrom"'],
    [
      'task_extra_env: |\n  - name: A\n    valueFrom:\n      secretRef: {name: x, key: k}',
      '"secretKeyRef":{"name":"x"',
    ],
    [
      'postgres_tolerations: |\n  - key: a\n  - operator: Exists\n  - effect: NoSchedule',
      '[{"key":"a","operator":"Exists","effect":"NoSchedule"}]',
    ],
    ['postgres_tolerations: a=b:NoSchedule', '"key":"a","operator":"Equal","value":"b"'],
    [
      'postgres_tolerations: |\n  - {operator: Exists, effect: NoExecute, tolerationSeconds: 30s}',
      '"tolerationSeconds":30',
    ],
    ['extra_volumes: |\n  - name: own\n    emptyDir: true', '{"name":"own","emptyDir":{}}'],
    ['host_aliases:\n  - ip: 192.0.2.1\n  - hostnames: [db]', '[{"ip":"192.0.2.1","hostnames":["db"]}]'],
    ['host_aliases:\n  - ip: 192.0.2.1\n    hostname: db', '"hostnames":["db"]'],
    ['service_type: NodePort\nnodePort: 30081', '"nodePort":30081'],
    ['task_resources:\n  requests: {cpu: 321m}', '"cpu":"321m"'],
    ['task_resource_requirements:\n  limits:\n    cpu: 1.5', '"cpu":"1500m"'],
    ['postgres_storage_size: 9Gi', '"storage":"9Gi"'],
    ['postgres_storage_requirements:\n  requests:\n    storage: 9', '"storage":"9Gi"'],
    ['postgres_extra_args: -c max_connections=9', '"-c","max_connections=9"'],
    ['image: example.com/awx\nimage_tag: 24.6.0', 'example.com/awx:24.6.0'],
    ['extra_settings:\n  - setting: max-page-size\n    value: 9', 'MAX_PAGE_SIZE = 9'],
    ['extra_settings:\n  - setting: A_B\n    value: "off"', 'A_B = False'],
    ['extra_settings: |\n  MAX_PAGE_SIZE = 9', 'MAX_PAGE_SIZE = 9'],
    [eda('api:\n  strategy: Recreate'), '"type":"Recreate"'],
    [eda('database:\n  storage_class: fast'), '"storageClassName":"fast"'],
  ])('gets one error and a fix that keeps it: %j', (example, intent) => {
    expect(errorsOf(example)).toHaveLength(1);
    expect(afterFix(example)).toEqual({ blocks: false, json: expect.stringContaining(intent) });
  });

  it('is fixed along with the fault that it would hide', () => {
    const spec = 'extra_settings:\n  - setting: A_B\n    value: |\n      {\n        "a": true\n      }';
    expect(afterFix(spec)).toEqual({ blocks: false, json: expect.stringContaining('A_B = { \\"a\\": True }') });
  });
});

describe('a mistake with several meanings', () => {
  it.each([
    'extra_env: |\n  - name: A',
    'extraVolumeMounts: ""',
    'additional_labels:\n  team: a',
    'web_resource_requirements:\n  cpu: "1"\n  memory: 1Gi',
  ])('gets one error and no guess: %j', (spec) => {
    expect(errorsOf(spec).map(({ edits }) => edits)).toEqual([undefined]);
  });
});

describe('what deploys, but not as meant', () => {
  it.each([
    'ee_extra_volume_mounts: "  readOnly: true"',
    'extra_settings:\n  - setting: A_B\n    value: "1\\n  other: text"',
  ])('is a warning: %j', (spec) => {
    expect(reported(spec)).toEqual(['warning altered-value']);
  });

  it('includes a log level that is a variable', () => {
    const findings = findingsOf('extra_settings:\n  - setting: LOG_AGGREGATOR_LEVEL\n    value: DEBUG');
    expect(findings).toContainEqual(expect.objectContaining({ rule: 'invalid-python', severity: 'warning' }));
  });

  it('includes plain text under `data` that is base64 by chance', () => {
    const secret = (password) => ({
      spec: 'admin_password_secret: login',
      files: { 'secret.yaml': `apiVersion: v1\nkind: Secret\nmetadata: {name: login}\ndata: {password: ${password}}` },
    });
    expect(reported(secret('postgres'))).toEqual(['warning altered-value']);
    expect(reported(secret(btoa('postgres')))).toEqual([]);
  });
});

describe('a field that has no effect', () => {
  it.each([
    ['image_version: "v{{ a b }}"', '2.19.1', 0],
    ['hostname: "v{{ a b }}"', '2.19.1', 1],
    ['hostname: "v{{ nope }}"', '2.19.1', 0],
    ['hostname: "v{{ nope }}"', '2.6.0', 1],
    ['postgres_label_selector: "v{{ nope }}"', '2.19.1', 1],
  ])('is an error only if the operator expands it: %s on %s', (spec, release, errors) => {
    expect(errorsOf({ spec, release })).toHaveLength(errors);
  });

  it('still crashes the template of a disabled UI', () => {
    expect(reported(eda('ui_disabled: true\nui: {strategy: {}}'))).toEqual(['error missing-companion']);
    expect(reported(eda('ui_disabled: true\nui: {strategy: {type: Nope}}'))).toEqual(['warning ignored-field']);
  });
});

it('leaves a quoted date alone', () => {
  expect(reported(annotations('|\n  a.io/x: "2027-01-31"\n  a.io/y: 2027-01-31-b'))).toEqual([]);
});
