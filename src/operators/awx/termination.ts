import { withOwnLines } from '../common/pod.ts';
import { type Draft, joined, quoted } from '../toolkit/index.ts';
import type { Awx } from './context.ts';

// With `termination_grace_period_seconds`, the task pod's containers wait for running jobs before they stop.

const SCRIPTS = '/var/lib/pre-stop/scripts';

export function terminatesGracefully(awx: Awx): boolean {
  return awx.has.gracefulTermination && awx.field('termination_grace_period_seconds').defined;
}

const scriptsName = (awx: Awx): Draft =>
  quoted(joined`${awx.run.constant(awx.name)}-${awx.field('deployment_type')}-pre-stop-scripts`);

export function terminationMounts(awx: Awx): Draft[] {
  if (!terminatesGracefully(awx)) return [];
  return [
    { name: 'pre-stop-data', mountPath: '/var/lib/pre-stop' },
    { name: 'pre-stop-scripts', mountPath: SCRIPTS },
  ];
}

export function terminationVolumes(awx: Awx): Draft[] {
  if (!terminatesGracefully(awx)) return [];
  return [
    { name: 'pre-stop-data', emptyDir: {} },
    { name: 'pre-stop-scripts', configMap: { name: scriptsName(awx), defaultMode: 0o775 } },
  ];
}

/** Redis cannot write to its main process's output, so its hook needs a line of shell around the script. */
export function terminationHook(awx: Awx, script: 'master' | 'waiter' | 'redis'): Draft {
  if (!terminatesGracefully(awx)) return undefined;
  const run = script === 'redis' ? ['-c', withOwnLines()] : [`${SCRIPTS}/termination-${script}`];
  return { preStop: { exec: { command: ['bash', ...run] } } };
}

export function renderTerminationScripts(awx: Awx): void {
  if (!terminatesGracefully(awx)) return;
  const script = withOwnLines();
  awx.run.emit({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: awx.metadata(scriptsName(awx)),
    data: { 'termination-master': script, 'termination-waiter': script, 'termination-env': script },
  });
}
