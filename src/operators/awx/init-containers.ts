import { relatedImage } from '../common/images.ts';
import { shellScript } from '../common/pod.ts';
import { type Draft, type DraftMap, extendedBy, type Field, firstSet, quoted, repr } from '../toolkit/index.ts';
import { fieldVariable } from './containers.ts';
import type { Awx, Pod } from './context.ts';
import type { Storage } from './storage.ts';

const POD_NAME = [fieldVariable('MY_POD_NAME', 'metadata.name')];

function initContainer(awx: Awx, name: string, image: Field, pod: Pod, rest: DraftMap): DraftMap {
  const { has } = awx;
  const sized = has.resourcesOnEveryInit || (pod === 'task' && name === 'init');
  const resources = awx.field(`${has.initResourcesField ? 'init_container' : pod}_resource_requirements`);
  return {
    name,
    image: quoted(image),
    imagePullPolicy: awx.pullPolicy,
    resources: sized ? repr(resources) : undefined,
    ...rest,
  };
}

export function trustContainer(awx: Awx, storage: Storage): Draft {
  if (!awx.has.trustInitContainer || !storage.secrets.caBundle) return undefined;
  return initContainer(awx, 'init-bundle-ca-trust', awx.images.init, 'task', {
    command: shellScript(),
    volumeMounts: storage.trustMounts(true),
  });
}

function projectsContainer(awx: Awx, storage: Storage, pod: Pod): Draft {
  if (!awx.has.projectsInitContainer || !awx.preparesProjects) return undefined;
  const fallback = relatedImage(awx.run, 'AWX_INIT_PROJECTS_CONTAINER', 'quay.io/centos/centos:stream9');
  const custom = awx.has.projectsInitImageField ? firstSet(awx.field('init_projects_container_image')) : undefined;
  return initContainer(awx, 'init-projects', custom ?? fallback, pod, {
    command: shellScript(),
    env: POD_NAME,
    volumeMounts: [storage.projectsMount()],
  });
}

export function taskInitContainers(awx: Awx, storage: Storage): Draft {
  const { has, images } = awx;
  const ownMounts = [
    storage.meshCaMount('crt'),
    storage.meshCaMount('key'),
    storage.mount('receptor-tls', '/etc/receptor/tls/'),
    ...storage.trustMounts(),
    !has.projectsInitContainer && awx.preparesProjects && storage.projectsMount(),
  ];
  return [
    trustContainer(awx, storage),
    has.migrationJob &&
      initContainer(awx, 'init-database', images.awx, 'task', {
        command: ['/bin/sh', '-c', 'wait-for-migrations'],
        volumeMounts: [
          ...storage.settingsMounts('database'),
          ...(has.trustInitContainer ? storage.trustMounts() : []),
          storage.sourceMount(),
        ],
      }),
    initContainer(awx, has.migrationJob ? 'init-receptor' : 'init', images.init, 'task', {
      command: shellScript(awx.field('init_container_extra_commands')),
      env: POD_NAME,
      volumeMounts: extendedBy(ownMounts, awx.field('init_container_extra_volume_mounts')),
    }),
    projectsContainer(awx, storage, 'task'),
  ];
}

export function webInitContainers(awx: Awx, storage: Storage): Draft {
  const { has } = awx;
  const commands = awx.field('init_container_extra_commands');
  const hasOwnWork =
    storage.secrets.caBundle !== undefined || (has.projectsInWebPod && awx.field('projects_persistence').bool);
  const containers = [
    trustContainer(awx, storage),
    (commands.truthy || (hasOwnWork && !has.trustInitContainer)) &&
      initContainer(awx, 'init', awx.images.init, 'web', {
        command: commands.truthy || storage.secrets.caBundle ? shellScript(commands) : ['/bin/sh', '-c', ''],
        volumeMounts: extendedBy(storage.trustMounts(), awx.field('init_container_extra_volume_mounts')),
      }),
    has.projectsInWebPod && projectsContainer(awx, storage, 'web'),
  ];
  return containers.some(Boolean) ? containers : undefined;
}
