import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { RELEASES } from '../../src/model/releases.ts';
import { BUGS as AWX_BUGS } from '../../src/operators/awx/bugs.ts';
import { BUGS as MESH_BUGS } from '../../src/operators/mesh/releases.ts';
import { afterFix, DATABASE, findingsOf, secretFile } from './support.ts';

const BUGS = { ...AWX_BUGS, ...MESH_BUGS };
const INGRESS = 'ingress_type: ingress\n';
const TOLERATIONS = 'tolerations: |\n  - operator: Exists\n';
const METRICS = 'metrics_utility_enabled: true\n';
const ONE_KEY = 'security_context_settings:\n  runAsUser: 1000\n';
const mesh = (spec) => ({ kind: 'AWXMeshIngress', spec: `deployment_name: awx\n${spec}` });

/** For each bug, a resource that runs into it. */
const TRIGGERS = {
  taskTolerations: TOLERATIONS,
  webPodLacksProjects: 'projects_persistence: true',
  webSecurityContext: ONE_KEY,
  zeroReplicas: 'replicas: 0',
  contourDoubleSlash: `${INGRESS}ingress_controller: contour`,
  rsyslogMountsMisplaced: 'development_mode: true',
  executionResourcesReplaced: 'ee_resource_requirements: {}',
  securityContextIndent: `${ONE_KEY}  fsGroup: 0`,
  sysctlReplaced: `${ONE_KEY}uwsgi_listen_queue_size: 8192`,
  annotationsNeedNewline: `${INGRESS}ingress_annotations: "a: b"`,
  contourWithHostname: `${INGRESS}ingress_controller: contour\nhostname: awx.example.com\ningress_tls_secret: awx-tls`,
  postgresArguments: 'postgres_extra_args: [-c, fsync=on]',
  migrationLacksPullSecrets: 'image_pull_secrets: [mirror]',
  webReadinessProbe: 'web_readiness_period: 10',
  migrationLacksScheduling: TOLERATIONS,
  migrationLacksTrust: {
    spec: 'bundle_cacert_secret: company\npostgres_configuration_secret: db',
    files: secretFile('db', { ...DATABASE, sslmode: 'verify-full' }),
  },
  postgresMountsIndent:
    'postgres_extra_volumes: |\n  - {name: more, emptyDir: {}}\npostgres_extra_volume_mounts: |\n  - {name: more, mountPath: /more}',
  metricsSecretIgnored: `${METRICS}metrics_utility_secret: metrics`,
  metricsClaimMissing: `${METRICS}metrics_utility_ship_target: s3`,
  metricsNeedsSecret: METRICS,
  decimalTaskCpu: 'task_resource_requirements:\n  limits:\n    cpu: "1.5"',
  httpsWithoutLoadBalancer: 'loadbalancer_protocol: https',
  loadBalancerIp: 'service_type: LoadBalancer\nloadbalancer_ip: 192.0.2.1',
  nginxAnnotationIndent: mesh(
    `${INGRESS}external_hostname: hop.example.com\ningress_controller: nginx\ningress_annotations: "a: b"`,
  ),
  capitalRoute: mesh('ingress_type: Route'),
  routeNeedsHostname: mesh('ingress_type: route'),
};

const example = (name, release?) => ({ release, ...(TRIGGERS[name].spec ? TRIGGERS[name] : { spec: TRIGGERS[name] }) });

it.each(Object.entries(BUGS))('reports %s on its releases and not beside them', (name, bug) => {
  const { since = '1.0.0', before, effect, severity = 'error' } = bug;
  const found = (release) =>
    findingsOf(example(name, release)).find(({ message }) => message.includes(effect))?.severity;
  const previous = (release) => RELEASES.awx[RELEASES.awx.indexOf(release) - 1];
  expect(found(since)).toBe(severity);
  expect(found(before ? previous(before) : RELEASES.awx.at(-1))).toBe(severity);
  for (const release of [previous(since), before].filter(Boolean)) expect(found(release)).toBeUndefined();
});

it.each([
  ['annotationsNeedNewline', '2.11.0', '"a":"b"'],
  ['contourWithHostname', '2.19.1', '{"hosts":["awx.example.com"],"secretName":"awx-tls"}'],
  ['postgresMountsIndent', '2.19.1', '"mountPath":"/more"'],
  ['decimalTaskCpu', '2.19.1', '"cpu":"1500m"'],
  ['httpsWithoutLoadBalancer', '2.19.1', '"port":80'],
])('fixes %s', (name, release, meant) => {
  expect(afterFix(example(name, release))).toEqual({ blocks: false, json: expect.stringContaining(meant) });
});

it('has a row in the manual for every bug', () => {
  const rows = readFileSync('docs/rendering.md', 'utf8').matchAll(/^\| (\S+) \| (\S+) \| (error|warning) \|/gm);
  const documented = [...rows].map((row) => row.slice(1).join(' '));
  const modelled = Object.values(BUGS).map(
    ({ since = 'all', before = 'none', severity = 'error' }) => `${since} ${before} ${severity}`,
  );
  expect(documented.sort()).toEqual(modelled.sort());
});
