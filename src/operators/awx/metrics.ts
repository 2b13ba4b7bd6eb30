import { LABEL } from '../common/labels.ts';
import { shellScript } from '../common/pod.ts';
import { bare, type Draft, doubleQuoted, type Field } from '../toolkit/index.ts';
import { BUGS } from './bugs.ts';
import type { Awx } from './context.ts';
import { renderClaim, type Storage } from './storage.ts';

const option = (awx: Awx, name: string): Field => awx.field(`metrics_utility_${name}`);
const defaultName = (awx: Awx, suffix: string): string =>
  `${awx.field('deployment_type').text}-metrics-utility${suffix}`;
const claimName = (awx: Awx): Draft => bare(option(awx, 'pvc_claim').or(defaultName(awx, '')));

function environmentSources(awx: Awx, enabled: Field): Draft {
  const { run } = awx;
  const secret = option(awx, 'secret');
  if (secret.truthy) run.hits(BUGS.metricsSecretIgnored, secret.key);
  else run.hits(BUGS.metricsNeedsSecret, enabled, { restsOn: [secret] });
  return [
    { configMapRef: { name: bare(option(awx, 'configmap').or(defaultName(awx, '-configmap'))) } },
    awx.has.metricsSecret && secret.defined && { secretRef: { name: bare(secret) } },
  ];
}

interface Job {
  readonly suffix: string;
  readonly enabled: Field;
  /** Where gathered data goes. The job that builds reports has no target. */
  readonly target?: Field;
}

function renderCronJob(awx: Awx, storage: Storage, { suffix, enabled, target }: Job): void {
  const { has } = awx;
  const name = `${awx.name}-metrics-utility-${suffix}`;
  const volume = `${awx.name}-metrics-utility`;
  const labels = { [LABEL.name]: name, ...awx.labels, ...awx.versionLabel };
  const image = option(awx, 'image');
  const stores = !target || !has.metricsVolumeOnlyForDirectory || target.text === 'directory';
  const container = {
    name,
    image: doubleQuoted(image.defined ? image : awx.images.awx),
    imagePullPolicy: awx.pullPolicy,
    resources: { requests: { memory: '100Mi', cpu: '100m' } },
    command: target ? shellScript() : ['/bin/sh', '-c', 'metrics-utility build_report'],
    env:
      target && has.metricsShipTarget
        ? [{ name: 'METRICS_UTILITY_SHIP_TARGET', value: doubleQuoted(target) }]
        : undefined,
    envFrom: environmentSources(awx, enabled),
    volumeMounts: [
      stores && { name: volume, mountPath: '/metrics-utility', readOnly: false },
      ...storage.settingsMounts('database', has.metricsSecretKey),
    ],
  };
  const volumes = [
    stores && { name: volume, persistentVolumeClaim: { claimName: claimName(awx), readOnly: false } },
    ...storage.settingsVolumes('database', has.metricsSecretKey),
  ];
  awx.run.emit({
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    metadata: awx.metadata(name, labels),
    spec: {
      schedule: doubleQuoted(option(awx, `cronjob_${target ? 'gather' : 'report'}_schedule`)),
      jobTemplate: {
        spec: {
          backoffLimit: 2,
          template: {
            metadata: { labels },
            spec: { imagePullSecrets: awx.pullSecrets, containers: [container], volumes, restartPolicy: 'OnFailure' },
          },
        },
      },
    },
  });
}

/** The CronJobs that gather usage data and build reports from it. */
export function renderMetrics(awx: Awx, storage: Storage): void {
  const { has, run } = awx;
  const enabled = option(awx, 'enabled');
  const toConsole = option(awx, 'console_enabled');
  const chosenTarget = has.metricsShipTarget ? option(awx, 'ship_target') : run.constant(undefined);
  if (enabled.bool) {
    const target = chosenTarget.or('directory');
    if (target.text === 'directory' || target.unknown) {
      renderClaim(
        awx,
        claimName(awx),
        'ReadWriteOnce',
        option(awx, 'pvc_claim_size'),
        option(awx, 'pvc_claim_storage_class'),
      );
    } else if (!option(awx, 'pvc_claim').defined) run.hits(BUGS.metricsClaimMissing, target);
    renderCronJob(awx, storage, { suffix: 'gather', enabled, target });
    renderCronJob(awx, storage, { suffix: 'report', enabled });
  }
  if (has.metricsShipTarget && (enabled.bool || has.metricsConsoleAlone) && toConsole.bool) {
    renderCronJob(awx, storage, { suffix: 'gather-console', enabled, target: chosenTarget.or('crc') });
  }
}
