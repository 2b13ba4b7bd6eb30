import { Ajv } from 'ajv';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { admit, fieldsOf, jsonSchemaOf, KINDS } from '../../src/catalogue/index.ts';
import { manifestOf } from '../../src/model/build.ts';
import { generatedNode } from '../../src/model/node.ts';
import { RELEASES } from '../../src/model/releases.ts';
import { formatPath } from '../../src/model/value.ts';
import { parseYaml } from '../../src/yaml/parse.ts';
import { exampleFiles, fixFiles } from '../support/repository.ts';

const SERVER = 'automation_server_url: https://awx.example.com\n';
const operatorOf = (kind) => (kind.startsWith('EDA') ? 'eda' : 'awx');
const resourceText = (spec, kind = 'AWX') => exampleFiles({ kind, spec })[`${operatorOf(kind)}.yaml`];

function admitNode(node, release = '2.19.1') {
  const resource = manifestOf(node);
  return admit({
    resource,
    operator: operatorOf(resource.kind),
    release: { crdVersion: release },
    build: { tool: 'kustomize' },
  });
}

const admitText = (text, release?) =>
  admitNode(parseYaml({ file: 'awx.yaml', text }, 'kustomize').documents[0], release);
const admitSpec = (spec, kind?, release?) => admitText(resourceText(spec, kind), release);
const summary = ({ problems }) => problems.map(({ severity = 'error', at }) => `${severity} ${formatPath(at.path)}`);

describe('admission', () => {
  it('drops nulls and fills in defaults, within a map only if it is there', () => {
    const { spec, problems } = admitSpec(
      `${SERVER}admin_user:\napi: {gunicorn_workers: null}\nui: {replicas: null}`,
      'EDA',
      '1.0.2',
    );
    expect(problems).toEqual([]);
    expect(spec).toMatchObject({
      admin_user: 'admin',
      api: { gunicorn_workers: 2, replicas: 1 },
      ui: { replicas: null },
    });
    expect(spec.worker).toBeUndefined();
  });

  it('leaves a refused value to its default, and a list with a refused item out', () => {
    const { spec, refused } = admitSpec('replicas: many\nimage_pull_secrets: [a, 1]');
    expect([spec.replicas, spec.image_pull_secrets]).toEqual([1, undefined]);
    expect(refused.map(formatPath)).toEqual(['spec.replicas', 'spec.image_pull_secrets[1]']);
  });

  it.each([
    ['AWX', '2.19.1', 'web_replica: 2', 'error spec.web_replica', /Did you mean `web_replicas`/],
    ['AWX', '2.15.0', 'web_manage_replicas: false', 'error spec.web_manage_replicas', /added in 2\.1\d\.\d/],
    ['AWX', '2.19.1', 'postgres_data_path: /x', 'error spec.postgres_data_path', /removed in 2\.15\.0/],
    ['AWX', '2.19.1', 'tower_hostname: a', 'error spec.tower_hostname', /renamed to `hostname`/],
    ['AWX', '2.19.1', 'admin_password: a', 'error spec.admin_password', /`admin_password_secret`/],
    ['AWX', '2.19.1', 'constructor: a', 'error spec.constructor', /no field `constructor`/],
    ['AWX', '2.19.1', 'node_selector: {a: b, c: d}', 'error spec.node_selector', /must be a string, and is a map/],
    ['AWX', '2.19.1', 'admin_password_secret: a_b', 'error spec.admin_password_secret', /must be a Secret's name/],
    ['AWXBackup', '2.19.1', 'deployment_name: a\nbackup_pcv: b', 'warning spec.backup_pcv', /never reads it/],
    ['AWXBackup', '2.19.1', 'deploymentName: a', 'error spec.deploymentName', /lacks a required field/],
    ['AWXMeshIngress', '2.10.0', 'deployment_name: a', 'error kind', /added in 2\.11\.0/],
    ['EDA', '1.0.2', 'no_log: true', 'error spec.automation_server_url', /requires/],
    ['EDA', '1.0.2', `${SERVER}secret_key_secret: a`, 'warning spec.secret_key_secret', /an AWX field.*db_fields/],
    ['EDA', '1.0.2', `${SERVER}api: {size: 1}`, 'error spec.api.size', /refuses/],
    [
      'EDA',
      'main',
      `${SERVER}ui: {resource_requirements: {claims: [{name: a}, {name: a}]}}`,
      'error spec.ui.resource_requirements.claims',
      /same `name`/,
    ],
    ['AWX', '2.19.1', 'left_over:', 'warning spec.left_over', /if the empty key is sent/],
    ['EDA', 'main', `${SERVER}redis: {replicas: 3}`, 'error spec.redis.replicas', /at most 1/],
    ['EDA', 'main', `${SERVER}image: a`, 'error spec.image', /must be set together/],
    ['EDA', 'main', `${SERVER}image: a\nimage_version: 1.2`, 'error spec.image_version', /must be a string/],
    [
      'EDA',
      'main',
      `${SERVER}event_stream: {prefix: /a, mtls_prefix: /a}`,
      'error spec.event_stream.mtls_prefix',
      /differ/,
    ],
  ])('gives %s %s one finding for %j', (kind, release, spec, place, message) => {
    const admission = admitSpec(spec, kind, release);
    expect(summary(admission)).toEqual([place]);
    expect(admission.problems[0].message).toMatch(message);
  });

  it.each([
    ['AWX', '2.19.1', 'replicas: [podcount]\nweb_replicas: ${N}\ningress_type: ${TYPE}\naffinity: <path:a#b>'],
    ['AWX', '2.19.1', 'security_context_settings: {anything: 1}\nextra_settings: [{setting: A, value: {b: null}}]'],
    ['AWX', '2.19.1', 'web_liveness_period: 4000000000'],
    ['AWX', '0.6.0', 'tower_hostname: awx.example.com'],
    ['EDA', '1.0.2', `${SERVER}admin_email: a@example.com`],
  ])('accepts %s %s with %j', (kind, release, spec) => expect(admitSpec(spec, kind, release).problems).toEqual([]));

  it.each([
    ['v1beta1', 'v1', 'error apiVersion'],
    ['name: awx', 'name: My_AWX', 'error metadata.name'],
    ['name: awx', 'name: awx\n  labels: {tier: 1}', 'error metadata.labels.tier'],
    ['name: awx', 'name: awx\n  labels: {tier: a b}', 'error metadata.labels.tier'],
    ['name: awx', 'name: awx\n  label: {tier: a}', 'error metadata.label'],
    ['  name: awx', 'name: awx', 'error name'],
    ['  name: awx', '  namespace: awx', 'error metadata.name'],
  ])('checks what stands around the spec (%s to %j)', (from, to, place) => {
    expect(summary(admitText(resourceText('').replace(from, to)))).toEqual([place]);
  });

  it('agrees with its own JSON Schema, and can word and fix whatever it refuses', async () => {
    const validate = new Ajv({ strict: false }).compile(jsonSchemaOf('AWX', '2.19.1'));
    const scalar = fc.constantFrom('', 'yes', '2', 'NodePort', 'a: b', '- a', 'a=b', 0, 1.5, true);
    const keys = fc.constantFrom('name', 'requests', 'cpu', 'setting', 'value', 'constructor');
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 2 },
        scalar,
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(keys, tie('value'), { maxKeys: 2 }),
      ),
    }));
    const name = fc.constantFrom(...fieldsOf('AWX', '2.19.1'), 'spec', 'nodeSelector');
    const property = fc.property(name, value, (field, item) => {
      const text = resourceText(`${field}: ${JSON.stringify(item)}`);
      const { problems } = admitText(text);
      for (const problem of problems) problem.fixes?.();
      const resource = parseYaml({ file: '', text }, 'kustomize').documents[0].value;
      expect(problems.length === 0).toBe(validate(resource));
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });

  it('writes out a generated map, which has no spelling of its own', () => {
    const value = {
      apiVersion: 'awx.ansible.com/v1beta1',
      kind: 'AWX',
      metadata: { name: 'awx' },
      spec: { annotations: { a: 1 } },
    };
    const node = generatedNode(value, { source: { file: 'values.yaml', text: '' }, start: 0, end: 0 });
    expect(admitNode(node).problems[0].fixes()[0].changes[0].value).toBe('a: "1"\n');
  });

  it('has a schema for every kind of every release since the kind came', () => {
    for (const kind of KINDS) {
      const known = RELEASES[operatorOf(kind)].map((release) => Boolean(fieldsOf(kind, release)?.length));
      expect(known.slice(known.indexOf(true)), kind).not.toContain(false);
    }
    expect(fieldsOf('toString', '2.19.1')).toBeUndefined();
  });
});

describe('fixes', () => {
  it.each([
    ['replicas: "2"', 'replicas: 2'],
    ['task_privileged: yes', 'task_privileged: true'],
    ['csrf_cookie_secure: true', 'csrf_cookie_secure: "True"'],
    ['image: a/b\nimage_version: 24.10', 'image: a/b\nimage_version: "24.10"'],
    ['service_type: Nodeport', 'service_type: NodePort'],
    ['ingress_type: NodePort', 'service_type: NodePort'],
    ['tower_ingress_type: NodePort', 'service_type: NodePort'],
    ['nodeSelector:\n  a: b', 'node_selector: |\n  a: b'],
    ['annotations:\n  # why\n  a: yes # keep\n  b: text', 'annotations: |\n  # why\n  a: "yes" # keep\n  b: text'],
    ['web_extra_env:\n  A: 1.10', 'web_extra_env: |\n  - name: A\n    value: "1.10"'],
    [
      'tolerations: [{operator: Exists, effect: NoExecute, tolerationSeconds: 30}]',
      'tolerations: |\n  - operator: Exists\n    effect: NoExecute\n    tolerationSeconds: 30',
    ],
    ['security_context_settings: |\n  fsGroup: 1000', 'security_context_settings:\n  fsGroup: 1000'],
    ['image_pull_secrets:\n  - name: pull', 'image_pull_secrets:\n  - pull'],
    ['extra_settings:\n  - name: A\n    value: 1', 'extra_settings:\n  - setting: A\n    value: 1'],
    ['extra_settings:\n  - MAX_PAGE_SIZE: 500', 'extra_settings:\n  - setting: MAX_PAGE_SIZE\n    value: 500'],
    ['extra_settings:\n  MAX_PAGE_SIZE: 500', 'extra_settings:\n  - setting: MAX_PAGE_SIZE\n    value: 500'],
    [
      'web_resource_requirements:\nlimits: # why\n  cpu: "2"',
      'web_resource_requirements:\n  limits: # why\n    cpu: "2"',
    ],
    ['ee_resource_requirements:\n  limits: {}\n  replicas: 2', 'ee_resource_requirements:\n  limits: {}\nreplicas: 2'],
  ])('turn %j into %j', (spec, fixed) => {
    expect(fixFiles(exampleFiles({ spec }))['awx.yaml']).toBe(resourceText(fixed));
  });

  it.each([
    ['image: a/b:1.10', 'image: a/b\nimage_version: "1.10"'],
    ['postgres_storage_class: fast', 'database:\n  postgres_storage_class: fast'],
    ['api:\n  node_selector: |\n    disk: 1', 'api:\n  node_selector:\n    disk: "1"'],
    ['ui:\n  resource_requirements: {limits: {memory: 1GB}}', 'ui:\n  resource_requirements: {limits: {memory: 1G}}'],
  ])("turn EDA's %j into %j", (spec, fixed) => {
    const files = exampleFiles({ kind: 'EDA', release: 'main', spec: SERVER + spec });
    expect(fixFiles(files)['eda.yaml']).toBe(resourceText(SERVER + fixed, 'EDA'));
  });
});
