import { shellScript, withOwnLines } from '../common/pod.ts';
import { passesTlsThrough } from '../common/route.ts';
import {
  appendedItems,
  bare,
  type Draft,
  type DraftMap,
  doubleQuoted,
  extendedBy,
  type Field,
  quoted,
  repr,
} from '../toolkit/index.ts';
import { BUGS } from './bugs.ts';
import type { Awx, Pod } from './context.ts';
import type { Storage } from './storage.ts';
import { terminationHook, terminationMounts } from './termination.ts';

export function fieldVariable(name: string, fieldPath: string): DraftMap {
  return { name, valueFrom: { fieldRef: { fieldPath } } };
}

const POD_NAMESPACE = fieldVariable('MY_POD_NAMESPACE', 'metadata.namespace');
const POD_IP = fieldVariable('MY_POD_IP', 'status.podIP');
const RECEPTOR_SOCKET = { name: 'receptor-socket', mountPath: '/var/run/receptor' };
const SUPERVISOR_CHECK = { exec: { command: ['sh', '-c', withOwnLines()] } };

const listIfSet = (field: Field): Draft => (field.truthy ? repr(field) : undefined);
const developmentFlag = (awx: Awx): Draft =>
  awx.field('development_mode').bool && { name: 'AWX_KUBE_DEVEL', value: '1' };

function supervisorConfig(awx: Awx, role: string): DraftMap {
  const program = awx.has.supervisordFileNames || role === 'task' ? 'supervisord' : 'supervisor';
  return { name: 'SUPERVISOR_CONFIG_PATH', value: `/etc/${program}_${role}.conf` };
}

function socketMounts(awx: Awx, storage: Storage): Draft[] {
  const shared = !awx.has.separateDeployments;
  return [
    storage.mount('redis-socket', '/var/run/redis'),
    shared && { name: 'supervisor-socket', mountPath: '/var/run/supervisor' },
    { name: 'rsyslog-socket', mountPath: '/var/run/awx-rsyslog' },
    shared && { name: 'rsyslog-dir', mountPath: '/var/lib/awx/rsyslog' },
  ];
}

function probe(awx: Awx, prefix: string, handler: DraftMap): Draft {
  const period = awx.field(`${prefix}_period`);
  if (!awx.has.probes || !(Number(period.value) > 0)) return undefined;
  if (prefix === 'web_readiness') awx.run.hits(BUGS.webReadinessProbe, period);
  return {
    ...handler,
    initialDelaySeconds: bare(awx.field(`${prefix}_initial_delay`)),
    periodSeconds: bare(period),
    failureThreshold: bare(awx.field(`${prefix}_failure_threshold`)),
    timeoutSeconds: bare(awx.field(`${prefix}_timeout`)),
  };
}

export function redisContainer(awx: Awx, storage: Storage, pod: Pod): Draft {
  const capabilities = awx.field('redis_capabilities');
  return {
    name: 'redis',
    image: quoted(awx.images.redis),
    imagePullPolicy: awx.pullPolicy,
    securityContext: capabilities.truthy ? { capabilities: { add: repr(capabilities) } } : undefined,
    args: ['redis-server', '/etc/redis.conf'],
    volumeMounts: [
      storage.fileMount('redis-config', '/etc/redis.conf', 'redis.conf'),
      storage.mount('redis-socket', '/var/run/redis'),
      storage.mount('redis-data', '/data'),
      ...(pod === 'task' ? terminationMounts(awx) : []),
    ],
    lifecycle: pod === 'task' ? terminationHook(awx, 'redis') : undefined,
    resources: repr(awx.field('redis_resource_requirements')),
  };
}

export function webContainer(awx: Awx, storage: Storage): Draft {
  const { has } = awx;
  const separate = has.separateDeployments;
  const seesProjects = !separate || (has.projectsInWebPod && awx.field('projects_persistence').bool);
  return {
    name: `${awx.name}-web`,
    image: quoted(awx.images.awx),
    imagePullPolicy: awx.pullPolicy,
    command: listIfSet(awx.field('web_command')),
    args: listIfSet(awx.field('web_args').or([separate ? '/usr/bin/launch_awx_web.sh' : '/usr/bin/launch_awx.sh'])),
    ports: [{ containerPort: 8052 }, passesTlsThrough(awx.run) && { containerPort: 8053 }],
    livenessProbe: probe(awx, 'web_liveness', SUPERVISOR_CHECK),
    readinessProbe: probe(awx, 'web_readiness', { httpGet: { path: '/api/v2/ping/', scheme: 'HTTP', port: 8052 } }),
    volumeMounts: [
      ...storage.trustMounts(),
      has.serverTuning && storage.fileMount('uwsgi-config', '/etc/tower/uwsgi.ini', 'uwsgi.conf'),
      ...storage.settingsMounts('all'),
      passesTlsThrough(awx.run) && { ...storage.mount('nginx-certs', '/etc/nginx/pki'), readOnly: true },
      storage.secrets.ldapCa && storage.fileMount('ldap-cacert', '/etc/openldap/certs/ldap-ca.crt', 'ldap-ca.crt'),
      storage.fileMount('nginx-conf', '/etc/nginx/nginx.conf', 'nginx.conf'),
      ...socketMounts(awx, storage),
      seesProjects && storage.projectsMount(),
      storage.meshCaMount('crt'),
      storage.meshCaMount('key'),
      storage.signingKeyMount('public'),
      storage.sourceMount(),
      ...appendedItems(awx.field('web_extra_volume_mounts')),
    ],
    env: [
      separate && { name: 'AWX_COMPONENT', value: 'web' },
      separate && supervisorConfig(awx, 'web'),
      POD_NAMESPACE,
      separate && POD_IP,
      { name: 'UWSGI_MOUNT_PATH', value: doubleQuoted(awx.field('ingress_path')) },
      developmentFlag(awx),
      ...appendedItems(awx.field('web_extra_env'), 'env'),
    ],
    resources: repr(awx.field('web_resource_requirements')),
  };
}

export function taskContainer(awx: Awx, storage: Storage): Draft {
  const { has } = awx;
  const privileged = awx.field('task_privileged');
  const readiness = ['/usr/bin/awx-manage', has.instanceReadinessCheck ? 'check_instance_ready' : 'check'];
  return {
    name: `${awx.name}-task`,
    image: quoted(awx.images.awx),
    imagePullPolicy: awx.pullPolicy,
    securityContext: privileged.value === true ? { privileged: privileged.linked() } : undefined,
    command: listIfSet(awx.field('task_command')),
    args: listIfSet(awx.field('task_args')),
    livenessProbe: probe(awx, 'task_liveness', SUPERVISOR_CHECK),
    readinessProbe: probe(awx, 'task_readiness', { exec: { command: readiness } }),
    volumeMounts: [
      ...storage.trustMounts(),
      ...storage.settingsMounts('all'),
      ...socketMounts(awx, storage),
      storage.mount('receptor-config', '/etc/receptor/'),
      storage.signingKeyMount('private'),
      RECEPTOR_SOCKET,
      storage.projectsMount(),
      storage.sourceMount(),
      ...appendedItems(awx.field('task_extra_volume_mounts')),
      ...terminationMounts(awx),
    ],
    lifecycle: terminationHook(awx, 'master'),
    env: [
      has.separateDeployments && { name: 'AWX_COMPONENT', value: 'task' },
      has.separateDeployments
        ? supervisorConfig(awx, 'task')
        : { name: 'SUPERVISOR_WEB_CONFIG_PATH', value: '/etc/supervisord.conf' },
      { name: 'AWX_SKIP_MIGRATIONS', value: '1' },
      fieldVariable('MY_POD_UID', 'metadata.uid'),
      POD_IP,
      POD_NAMESPACE,
      developmentFlag(awx),
      ...appendedItems(awx.field('task_extra_env'), 'env'),
    ],
    resources: repr(awx.field('task_resource_requirements')),
  };
}

export function executionContainer(awx: Awx, storage: Storage): Draft {
  const { has } = awx;
  const resources = awx.field('ee_resource_requirements');
  if (resources.written && resources.defined) awx.run.hits(BUGS.executionResourcesReplaced, resources.key);
  const replaced = has.rsyslogResources && !has.rsyslogResourcesInTaskPod;
  const debuggerHost = awx.field('development_mode').bool && fieldVariable('SDB_NOTIFY_HOST', 'status.podIP');
  return {
    name: `${awx.name}-ee`,
    image: quoted(awx.images.controlPlane),
    imagePullPolicy: awx.pullPolicy,
    args: shellScript(),
    volumeMounts: [
      ...storage.trustMounts(),
      { ...storage.mount('default-receptor-config', '/etc/receptor/receptor-default.conf'), subPath: 'receptor.conf' },
      storage.mount('receptor-config', '/etc/receptor/'),
      storage.meshCaMount('crt'),
      storage.signingKeyMount('private'),
      storage.mount('receptor-tls', '/etc/receptor/tls/'),
      RECEPTOR_SOCKET,
      storage.projectsMount(),
      ...appendedItems(awx.field('ee_extra_volume_mounts')),
      ...terminationMounts(awx),
    ],
    lifecycle: terminationHook(awx, 'waiter'),
    env: extendedBy([debuggerHost], awx.field('ee_extra_env'), 'env'),
    resources: repr(replaced ? awx.field('rsyslog_resource_requirements') : resources),
  };
}

export function rsyslogContainer(awx: Awx, storage: Storage, pod: Pod): Draft {
  const { has, run } = awx;
  const own = (name: string): Field => (has.rsyslogFields ? awx.field(`rsyslog_${name}`) : run.constant(undefined));
  const terminates = pod === 'task' && has.rsyslogTerminates;
  const sized = pod === 'web' ? has.rsyslogResources : has.rsyslogResourcesInTaskPod;
  const development = awx.field('development_mode');
  for (const cause of [storage.secrets.caBundle, development.bool && development]) {
    if (cause) run.hits(BUGS.rsyslogMountsMisplaced, cause);
  }
  return {
    name: `${awx.name}-rsyslog`,
    image: quoted(awx.images.awx),
    imagePullPolicy: awx.pullPolicy,
    command: listIfSet(own('command')),
    args: listIfSet(own('args').or(['/usr/bin/launch_awx_rsyslog.sh'])),
    volumeMounts: [
      ...storage.settingsMounts('database'),
      ...socketMounts(awx, storage),
      ...(has.rsyslogTrustsBundle ? storage.trustMounts() : []),
      storage.sourceMount(),
      ...appendedItems(own('extra_volume_mounts')),
      ...(terminates ? terminationMounts(awx) : []),
    ],
    lifecycle: terminates ? terminationHook(awx, 'waiter') : undefined,
    env: [supervisorConfig(awx, 'rsyslog'), developmentFlag(awx), ...appendedItems(own('extra_env'), 'env')],
    resources: sized ? repr(awx.field('rsyslog_resource_requirements')) : undefined,
  };
}
