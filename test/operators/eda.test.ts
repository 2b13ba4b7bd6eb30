import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { snakeCase } from '../../src/operators/eda/snake-case.ts';
import { OBJECT_RULES } from '../../src/rules/objects/index.ts';
import { OPERATOR_RULES } from '../../src/rules/operator/index.ts';
import { exampleFiles, fixFiles, renderFiles, reviewFiles } from '../support/repository.ts';

const SERVER = 'automation_server_url: https://awx.example.com\n';
const LOGIN = { host: 'db.example.com', port: '5432', database: 'eda', username: 'eda', password: 'example' };

function repository(release, spec, secrets = {}) {
  const manifests = Object.entries(secrets).map(([name, stringData]) => [
    `${name}.yaml`,
    JSON.stringify({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData }),
  ]);
  return exampleFiles({ kind: 'EDA', release, spec: SERVER + spec, files: Object.fromEntries(manifests) });
}

const RENDERING_RULES = new Set([...OPERATOR_RULES, ...OBJECT_RULES].map(({ id }) => id));

function findings(release, spec, secrets?) {
  return reviewFiles(repository(release, spec, secrets))
    .findings.filter(({ rule }) => RENDERING_RULES.has(rule))
    .map(({ severity, rule, path }) => `${severity} ${rule} ${path.replace(/^spec\./, '')}`);
}

function objects(release, spec, secrets?) {
  const [{ resources }] = renderFiles(repository(release, spec, secrets));
  return Object.fromEntries(resources.map((object) => [`${object.kind} ${object.metadata.name}`, object]));
}

const podOf = (object) => object.spec.template.spec;

describe('snakeCase', () => {
  it.each([
    ['tolerationSeconds', 'toleration_seconds'],
    ['node-role.kubernetes.io/worker', 'node_role.kubernetes.io/worker'],
    ['k8s.io/ipv6', 'k8s.io/ipv6'],
    ['Zone', '_zone'],
    ['URL', '__url'],
    ['egressIPs', 'egress_ips'],
    ['HTTPProxy', 'http_proxy'],
    ['myJSONData', 'my_json_data'],
    ['a1b2', 'a_1_b2'],
  ])('makes %s into %s', (key, snake) => expect(snakeCase(key)).toBe(snake));

  it('changes only case and separators', async () => {
    const bare = (key) => key.replace(/[_-]/g, '').toLowerCase();
    const key = fc.stringMatching(/^(?:[a-cA-C1_./-]|IP|URL|s){1,12}$/);
    const property = fc.property(
      key,
      (each) => bare(snakeCase(each)) === bare(each) && !/[A-Z-]/.test(snakeCase(each)),
    );
    await fc.assert(property, { seed: 1 });
  });
});

describe('EDA findings', () => {
  it.each([
    ['1.0.2', 'api: {tolerations: []}', 'error operator-bug api.tolerations'],
    ['1.0.0', 'database: {node_selector: {a: b}}', 'error operator-bug database.node_selector'],
    ['1.0.2', 'service_annotations: {a: b}', 'error operator-bug service_annotations'],
    ['1.0.2', 'loadbalancer_protocol: https', 'error operator-bug loadbalancer_protocol'],
    ['1.0.2', 'ui: {strategy: {}}', 'error missing-companion ui.strategy'],
    ['1.0.2', 'image: a/b\nimage_version: ""', 'error missing-companion image_version'],
    ['1.0.2', 'image_version: v2', 'warning missing-companion image_version'],
    ['1.0.2', 'database: {postgres_extra_args: [-c, a=1]}', 'warning operator-bug database.postgres_extra_args'],
    ['1.0.2', 'redis: {strategy: {type: Recreate}}', 'warning ignored-field redis.strategy'],
    ['1.0.2', 'worker: {}\ndefault_worker: {node_selector: {a: b}}', 'warning shadowed-field default_worker'],
    [
      '1.0.2',
      'extra_settings: [{setting: EDA_A, value: "{{ a }} b"}]',
      'error ansible-expression extra_settings[0].value',
    ],
    [
      'main',
      'extra_settings: [{setting: EDA_A, value: "{{ a }} b"}]',
      'warning ansible-expression extra_settings[0].value',
    ],
    ['main', 'extra_settings: [{setting: EDA_A}]', 'error missing-companion extra_settings[0]'],
    ['main', 'extra_settings: [{setting: EDA_A B, value: 1}]', 'error pasted-yaml extra_settings[0].setting'],
    [
      'main',
      'extra_settings: [{setting: EDA_A, value: {aKey: 1}}]',
      'warning altered-value extra_settings[0].value.aKey',
    ],
    ['main', 'extra_settings: [{setting: EDA_DB_HOST, value: a}]', 'warning shadowed-field extra_settings[0].setting'],
    ['main', 'worker: {node_selector: {a: b}}\ndefault_worker: {}', 'warning shadowed-field worker'],
    ['main', 'api: {node_selector: {Zone: a}}', 'error operator-bug api.node_selector.Zone'],
    ['main', 'api: {affinity: {podAffinity: {}}}', 'warning altered-value api.affinity.podAffinity'],
    [
      'main',
      'ui: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}}',
      'warning altered-value ui.strategy.rollingUpdate',
    ],
    ['main', 'api: {replicas: 0}', 'warning zero-replicas api.replicas'],
    ['main', 'redis: {replicas: 1}', 'warning ignored-field redis'],
    ['main', 'hostname: eda.example.com\ningress_path: /eda', 'warning ignored-field hostname'],
    ['main', 'ui_disabled: true\nservice_type: NodePort', 'warning ignored-field service_type'],
    ['main', 'event_stream: {mtls_prefix: /a}', 'warning ignored-field event_stream.mtls_prefix'],
    ['main', 'old_postgres_configuration_secret: old', 'warning operator-bug old_postgres_configuration_secret'],
  ])('%s with %j gets one', (release, spec, expected) => expect(findings(release, spec)).toEqual([expected]));

  it.each([
    ['1.0.2', 'redis: {tolerations: []}\nloadbalancer_port: 80\ningress_type: none\nset_self_labels: true'],
    ['main', 'worker: {replicas: 3}\ndefault_worker: {replicas: 1}\nevent_stream: {mtls: true}'],
    ['main', 'ingress_type: ${TYPE}\nhostname: eda.example.com'],
    ['main', 'database: {database_secret: elsewhere, priority_class: high}'],
  ])('%s with %j gets none', (release, spec) => expect(findings(release, spec)).toEqual([]));

  it('blocks event streams on an external database only when the repository shows that it is external', () => {
    const spec = 'database: {database_secret: db}\nevent_stream: {replicas: 2}';
    expect(findings('main', spec, { db: LOGIN })).toEqual(['error missing-companion event_stream']);
    expect(findings('main', spec)).toEqual(['warning missing-companion event_stream']);
  });

  it('blames a name that makes a volume name too long', () => {
    const files = repository('1.0.2', '');
    files['eda.yaml'] = files['eda.yaml'].replace('name: eda', `name: ${'a'.repeat(36)}`);
    const errors = reviewFiles(files).findings.filter(({ rule }) => rule === 'refused-object');
    expect(errors.map(({ path }) => path)).toEqual(['metadata.name']);
  });

  it('puts the command before the arguments of PostgreSQL', () => {
    const fixed = fixFiles(repository('1.0.2', 'database: {postgres_extra_args: [-c, a=1]}'));
    expect(fixed['eda.yaml']).toContain('[run-postgresql, ');
  });
});

describe('EDA objects', () => {
  it('lets `worker` win on 1.0.2, and replace every default on main', () => {
    const spec = 'worker: {replicas: 7}\ndefault_worker: {replicas: 3}';
    const replicas = (all) =>
      ['default', 'activation'].map((kind) => all[`Deployment eda-${kind}-worker`].spec.replicas);
    expect(replicas(objects('1.0.2', spec))).toEqual([7, 7]);
    const main = objects('main', spec);
    expect(replicas(main)).toEqual([3, 7]);
    expect(podOf(main['Deployment eda-activation-worker']).containers[0].resources).toBeUndefined();
  });

  it('reads a camel-case field that the CRD keeps', () => {
    expect(objects('1.0.2', 'serviceType: NodePort')['Service eda-ui'].spec.type).toBe('NodePort');
  });

  it('routes to the API when the UI is off', () => {
    const all = objects('main', 'ui_disabled: true\ningress_type: route');
    expect(all['Route eda'].spec).toMatchObject({ to: { name: 'eda-api' }, port: { targetPort: '8000' } });
    expect(all['Deployment eda-ui']).toBeUndefined();
  });

  it('runs PostgreSQL only for a managed Secret, on its port and with the extra settings', () => {
    const spec = 'database: {database_secret: db, postgres_extra_settings: [{setting: work_mem, value: 8MB}]}';
    expect(objects('main', spec, { db: LOGIN })['StatefulSet eda-postgres-15']).toBeUndefined();
    const all = objects('main', spec, { db: { ...LOGIN, port: '5433', type: 'managed' } });
    expect(podOf(all['StatefulSet eda-postgres-15']).containers[0].ports[0].containerPort).toBe(5433);
    expect(all['ConfigMap eda-postgres-extra-settings'].data).toEqual({ '99-overrides.conf': "work_mem = '8MB'\n" });
  });

  it('restarts pods for a changed setting from 1.0.2', () => {
    const template = (release, value) =>
      objects(release, `extra_settings: [{setting: EDA_A, value: ${value}}]`)['Deployment eda-api'].spec.template;
    expect(template('1.0.1', 1)).toEqual(template('1.0.1', 2));
    expect(template('1.0.2', 1)).not.toEqual(template('1.0.2', 2));
  });

  it('scales everything to zero when idle', () => {
    const workloads = Object.values(objects('main', 'idle_deployment: true')).filter(({ spec }) => spec?.template);
    expect(workloads.map(({ spec }) => spec.replicas)).toEqual([0, 0, 0, 0, 0, 0]);
  });
});
