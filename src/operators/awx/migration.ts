import { splitImage } from '../../kubernetes/image.ts';
import { UNKNOWN } from '../../model/placeholder.ts';
import { scheduling } from '../common/pod.ts';
import type { DraftMap, SharedParts } from '../toolkit/index.ts';
import { firstSet, quoted } from '../toolkit/index.ts';
import { BUGS } from './bugs.ts';
import type { Awx } from './context.ts';
import { trustContainer } from './init-containers.ts';
import { verifiesDatabase } from './settings.ts';
import type { Storage } from './storage.ts';

/** Warns of what the task pod gets and, on this release, the Job does not. */
function reportOmissions(awx: Awx, { secrets }: Storage): void {
  const { run } = awx;
  const placement = firstSet(
    ...['task_tolerations', 'tolerations', 'task_node_selector', 'node_selector'].map((name) => awx.field(name)),
  );
  const pullSecret = firstSet(awx.field('image_pull_secret'), awx.field('image_pull_secrets'));
  if (placement) run.hits(BUGS.migrationLacksScheduling, placement.key);
  if (pullSecret) run.hits(BUGS.migrationLacksPullSecrets, pullSecret.key);
  if (secrets.caBundle && verifiesDatabase(secrets.database)) run.hits(BUGS.migrationLacksTrust, secrets.caBundle);
}

function podSpec(awx: Awx, storage: Storage): DraftMap {
  const { has, run, name, images } = awx;
  const trust = trustContainer(awx, storage);
  return {
    initContainers: trust && [trust],
    containers: [
      {
        name: 'migration-job',
        image: quoted(images.awx),
        command: ['awx-manage', 'migrate', '--noinput'],
        volumeMounts: [
          ...storage.settingsMounts('database'),
          ...(trust ? storage.trustMounts() : []),
          storage.sourceMount(),
        ],
      },
    ],
    ...(has.migrationPullsWithSecrets && { serviceAccountName: name, imagePullSecrets: awx.pullSecrets }),
    ...(has.migrationScheduling && scheduling(run, ['task_', ''])),
    volumes: [...storage.settingsVolumes('all'), ...(trust ? storage.trustVolumes() : []), storage.sourceVolume()],
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Never',
    terminationGracePeriodSeconds: 30,
  };
}

/** The Job that brings the database schema up to date. It is named after the version that AWX reports. */
export function renderMigration(awx: Awx, storage: Storage, shared: SharedParts): void {
  const { has, run, name, images } = awx;
  const { tag = '' } = splitImage(images.awx.text);
  const labels = { ...awx.labels, ...awx.versionLabel };
  reportOmissions(awx, storage);
  run.emit({
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: awx.metadata(`${name}-migration-${/^\d+\.\d+\.\d+$/.test(tag) ? tag : UNKNOWN}`, labels),
    spec: {
      template: {
        metadata: has.migrationPodLabels ? { labels } : undefined,
        spec: shared.part('migration pod', () => podSpec(awx, storage)),
      },
    },
  });
}
