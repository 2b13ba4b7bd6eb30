import { describe, expect, it } from 'vitest';
import { afterFix, DATABASE, errorsOf, findingsOf, objectOf, objectsOf, reported, secretFile } from './support.ts';

const database = (data, spec = '') => ({
  spec: `postgres_configuration_secret: db\n${spec}`,
  files: secretFile('db', data),
});
const mesh = (spec) => ({ kind: 'AWXMeshIngress', spec: `deployment_name: awx\n${spec}` });

describe('fields that need another', () => {
  it.each([
    ['error', 'redis_image: mirror/redis'],
    ['warning', { spec: 'image: mirror/awx', release: '2.6.0' }],
    ['error', { spec: 'init_container_image: mirror/ee', release: '2.12.2' }],
    ['warning', 'init_container_image: mirror/ee'],
    ['warning', 'image_version: 24.6.0'],
    ['error', 'ingress_type: ingress\ningress_tls_secret: awx-tls'],
    ['error', 'ingress_type: route\nroute_tls_termination_mechanism: passthrough'],
    ['error', 'host_aliases:\n  - ip: 192.0.2.1'],
    ['error', 'ee_images:\n  - name: base'],
    ['error', 'set_self_labels: false\nadditional_labels: [team]'],
    ['error', 'deployment_type: production'],
    ['error', mesh('ingress_type: Ingress')],
    ['error', mesh('ingress_type: IngressRouteTCP\nexternal_hostname: hop.example.com')],
    ['warning', mesh('')],
  ])('gives one %s for %j', (severity, example) => {
    expect(reported(example)).toEqual([`${severity} missing-companion`]);
  });

  it('moves a tag to its own field', () => {
    expect(afterFix('image: mirror/awx:24.10')).toEqual({
      blocks: false,
      json: expect.stringContaining('"mirror/awx:24.10"'),
    });
  });

  it('says nothing more when the companion was refused', () => {
    expect(errorsOf('image: mirror/awx\nimage_version: 24.6').map(({ line }) => line)).toEqual([7]);
  });
});

describe('fields without effect', () => {
  it.each([
    ['hostname: awx.example.com\ningress_class_name: nginx', '`ingress_type: ingress`'],
    ['ingress_type: route\nhostname: awx.example.com', '`route_host`'],
    ['nodeport_port: 30080', '`service_type: NodePort`'],
    ['web_liveness_timeout: 9', '`web_liveness_period`'],
    ['nginx_worker_connections: 512', '1024'],
    ['additional_labels: [team]', 'no label `team`'],
    ['extra_settings_files:\n  configmaps:\n    - {name: site, key: site.conf}', '`.py`'],
    [database(DATABASE, 'postgres_storage_class: fast'), '`type: managed`'],
  ])('says why for %j', (example, reason) => {
    const ignored = findingsOf(example).filter(({ rule }) => rule === 'ignored-field');
    expect(ignored.map(({ message }) => message)).toEqual([expect.stringContaining(reason)]);
  });

  it.each([
    'ingress_type: ingress\nhostname: a.example.com\ningress_hosts:\n  - hostname: b.example.com',
    'image_pull_secret: one\nimage_pull_secrets: [two]',
    'replicas: 2\nweb_replicas: 3\ntask_replicas: 3',
    'extra_settings:\n  - {setting: A, value: 1}\n  - {setting: A, value: 2}',
  ])('finds the shadowed one in %j', (spec) => {
    expect(reported(spec)).toEqual(['warning shadowed-field']);
  });

  it.each([
    'no_log: false\nauto_upgrade: false\nadmin_user: root\ngarbage_collect_secrets: true',
    'loadbalancer_port: 80\nroute_tls_termination_mechanism: Edge\nhostname: ""\nprojects_storage_size: 8Gi',
    'ingress_type: ${TYPE}\nhostname: awx.example.com',
    'postgres_configuration_secret: elsewhere\npostgres_storage_class: fast',
    'extra_settings:\n  - {setting: A, value: 1}\n  - {setting: A, value: A + 1}',
  ])('stays quiet for %j', (spec) => {
    expect(reported(spec)).toEqual([]);
  });
});

describe('Secrets', () => {
  const kinds = (example) => objectsOf(example).map(({ kind }) => kind);

  it('runs PostgreSQL only where the Secret is known to ask for it', () => {
    expect(kinds(database({ ...DATABASE, type: 'managed' }))).toContain('StatefulSet');
    expect(kinds(database(DATABASE))).not.toContain('StatefulSet');
    expect(kinds('postgres_configuration_secret: elsewhere')).not.toContain('StatefulSet');
  });

  it('reads a Secret under the default name in place of generating it', () => {
    const example = { spec: '', files: secretFile('awx-admin-password', { pass: 'made-up' }) };
    expect(reported(example)).toEqual(['error missing-secret-key']);
    expect(objectOf(example, 'Secret', 'awx-admin-password')).toBeUndefined();
  });

  it('renames keys that evidently stand for others', () => {
    const { username: user, ...rest } = DATABASE;
    const example = database({ ...rest, user, ssl_mode: 'require' });
    expect(reported(example)).toEqual(['error missing-secret-key', 'warning ignored-secret-key']);
    expect(afterFix(example).blocks).toBe(false);
  });

  it('warns of a key that only later releases read', () => {
    const example = database({ ...DATABASE, target_session_attrs: 'read-write' });
    expect(reported({ ...example, release: '2.16.1' })).toEqual(['warning ignored-secret-key']);
    expect(reported(example)).toEqual([]);
  });

  it("keeps a Route's key out of the output", () => {
    const files = secretFile('tls', { 'tls.key': 'made-up-key', 'tls.crt': 'made-up-certificate' });
    const { tls } = objectOf({ spec: 'ingress_type: route\nroute_tls_secret: tls', files }, 'Route').spec;
    expect(tls.key).toBe('<redacted>');
  });
});
