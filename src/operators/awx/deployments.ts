import { LABEL } from '../common/labels.ts';
import { scheduling, unreadVolume } from '../common/pod.ts';
import type { SharedParts } from '../toolkit/index.ts';
import {
  appendedEntries,
  appendedItems,
  bare,
  block,
  type Draft,
  type DraftMap,
  type Field,
  firstSet,
  member,
  quoted,
  structure,
} from '../toolkit/index.ts';
import { BUGS } from './bugs.ts';
import { executionContainer, redisContainer, rsyslogContainer, taskContainer, webContainer } from './containers.ts';
import type { Awx, Pod } from './context.ts';
import { taskInitContainers, webInitContainers } from './init-containers.ts';
import { replicasOf } from './replicas.ts';
import type { Storage } from './storage.ts';
import { terminatesGracefully, terminationVolumes } from './termination.ts';

const SOCKET_QUEUE_DEFAULT = 128;
const scratch = (name: string): Draft => ({ name, emptyDir: {} });

function annotations(awx: Awx, pod: Pod): Draft {
  const { has } = awx;
  const shared = awx.field('annotations');
  const field = has.annotationsPerDeployment ? firstSet(awx.field(`${pod}_annotations`), shared) : shared;
  if (!has.checksumAnnotations) return block(field, 'map');
  const container = has.defaultContainerAnnotation ? `${awx.name}-${pod}` : undefined;
  return { 'kubectl.kubernetes.io/default-container': container, ...appendedEntries(field) };
}

function hostAliases(awx: Awx): Draft {
  const aliases = awx.has.hostAliases ? awx.field('host_aliases').items() : [];
  if (!aliases.length) return undefined;
  return aliases.map((alias) => ({
    ip: bare(member(alias, 'ip')),
    hostnames: member(alias, 'hostnames').items().map(bare),
  }));
}

function volumes(awx: Awx, storage: Storage, own: readonly Draft[]): Draft {
  const extra = awx.field('extra_volumes');
  const added = appendedItems(extra);
  const secret = (suffix: string): Draft => ({
    name: `${awx.name}-${suffix}`,
    secret: { secretName: `${awx.name}-${suffix}` },
  });
  return [
    ...storage.trustVolumes(),
    ...storage.webCertificateVolumes(),
    secret('receptor-ca'),
    secret('receptor-work-signing'),
    ...storage.settingsVolumes('all'),
    storage.fromConfigMap('nginx-conf', 'nginx_conf', 'nginx.conf'),
    storage.fromConfigMap('redis-config', 'redis_conf', 'redis.conf'),
    storage.scratch('redis-socket'),
    storage.scratch('redis-data'),
    scratch('rsyslog-socket'),
    scratch('receptor-socket'),
    ...own,
    storage.sourceVolume(),
    ...(added.length ? added : [unreadVolume(extra)]),
  ];
}

function webSecurityContext(awx: Awx): Draft {
  const { has, run } = awx;
  const settings = awx.field('security_context_settings');
  const queue = awx.field('uwsgi_listen_queue_size');
  const raisesQueue = has.serverTuning && Number(queue.value) > SOCKET_QUEUE_DEFAULT;
  if (settings.truthy) run.hits(BUGS.webSecurityContext, settings.key);
  if (has.webSecurityContext && settings.truthy) {
    if (raisesQueue && !settings.text.includes('net.core.somaxconn')) run.hits(BUGS.sysctlReplaced, queue);
    return structure(settings);
  }
  return raisesQueue ? { sysctls: [queue.causes({ name: 'net.core.somaxconn', value: queue.text })] } : undefined;
}

function taskSecurityContext(awx: Awx): Draft {
  const settings = awx.field('security_context_settings');
  const entries = settings.entries();
  if (entries.length > 1) awx.run.hits(BUGS.securityContextIndent, settings.key);
  if (!awx.preparesProjects) return entries.length ? structure(settings) : undefined;
  return settings.causes(
    { fsGroup: 1000, ...Object.fromEntries(entries.map(([key, value]) => [key, structure(value)])) },
    true,
  );
}

function commonFields(awx: Awx): DraftMap {
  return {
    serviceAccountName: awx.name,
    imagePullSecrets: awx.pullSecrets,
    hostAliases: hostAliases(awx),
    priorityClassName: quoted(awx.field('control_plane_priority_class')),
  };
}

/** Overlays change the web container more than any other, so the rest of its pod is shared piece by piece. */
function webPod(awx: Awx, storage: Storage, shared: SharedParts): DraftMap {
  const { has } = awx;
  const persistence = awx.field('projects_persistence');
  if (persistence.bool) awx.run.hits(BUGS.webPodLacksProjects, persistence);
  return {
    ...commonFields(awx),
    securityContext: webSecurityContext(awx),
    initContainers: shared.part('web init containers', () => webInitContainers(awx, storage)),
    containers: [
      shared.part('web redis', () => redisContainer(awx, storage, 'web')),
      shared.part('web container', () => webContainer(awx, storage)),
      shared.part('web rsyslog', () => rsyslogContainer(awx, storage, 'web')),
    ],
    ...scheduling(awx.run, ['web_', '']),
    volumes: shared.part('web volumes', () =>
      volumes(awx, storage, [
        has.serverTuning && storage.fromConfigMap('uwsgi-config', 'uwsgi_conf', 'uwsgi.conf'),
        storage.fromConfigMap('receptor-config', 'receptor_conf', 'receptor.conf'),
        has.projectsInWebPod && awx.field('projects_persistence').bool && storage.projectsVolume(),
      ]),
    ),
  };
}

function taskPod(awx: Awx, storage: Storage): DraftMap {
  const { has, run } = awx;
  const separate = has.separateDeployments;
  const tolerations = separate ? firstSet(awx.field('task_tolerations'), awx.field('tolerations')) : undefined;
  if (tolerations) run.hits(BUGS.taskTolerations, tolerations);
  return {
    ...commonFields(awx),
    securityContext: taskSecurityContext(awx),
    initContainers: taskInitContainers(awx, storage),
    containers: [
      redisContainer(awx, storage, 'task'),
      !separate && webContainer(awx, storage),
      taskContainer(awx, storage),
      executionContainer(awx, storage),
      separate && rsyslogContainer(awx, storage, 'task'),
    ],
    ...scheduling(run, separate ? ['task_', ''] : [''], has.affinity),
    terminationGracePeriodSeconds: terminatesGracefully(awx)
      ? bare(awx.field('termination_grace_period_seconds'))
      : undefined,
    volumes: volumes(awx, storage, [
      ...terminationVolumes(awx),
      ...(separate ? [] : [scratch('supervisor-socket'), scratch('rsyslog-dir')]),
      storage.scratch('receptor-tls'),
      storage.scratch('receptor-config'),
      storage.fromConfigMap('default-receptor-config', 'receptor_conf', 'receptor.conf'),
      storage.projectsVolume(),
    ]),
  };
}

/** Renders one Deployment, and returns the field that gives its number of pods. */
function renderDeployment(awx: Awx, storage: Storage, shared: SharedParts, pod: Pod): Field | undefined {
  const name = awx.has.separateDeployments ? `${awx.name}-${pod}` : awx.name;
  const labels = { ...awx.labels, ...awx.versionLabel };
  const podLabels = { [LABEL.name]: name, ...labels };
  const replicas = replicasOf(awx, pod);
  awx.run.emit({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: awx.metadata(name, pod === 'web' ? podLabels : labels),
    spec: {
      replicas: replicas && bare(replicas),
      selector: { matchLabels: awx.selector(name) },
      template: {
        metadata: { labels: podLabels, annotations: annotations(awx, pod) },
        spec: pod === 'web' ? webPod(awx, storage, shared) : shared.part('task pod', () => taskPod(awx, storage)),
      },
    },
  });
  return replicas;
}

/** Says whether there will be a web pod, in which the operator runs its later steps. */
export function renderDeployments(awx: Awx, storage: Storage, shared: SharedParts): boolean {
  const web = awx.has.separateDeployments ? renderDeployment(awx, storage, shared, 'web') : undefined;
  renderDeployment(awx, storage, shared, 'task');
  return web?.peek !== 0;
}
