import { listed } from '../../model/wording.ts';
import type { Draft, Field } from '../toolkit/index.ts';
import { resourcesOf, type Sizing } from './components.ts';
import type { Eda } from './context.ts';
import { type Pods, shell } from './pods.ts';

type WorkerKind = 'default' | 'activation';

const GENERAL = { replicas: 2, requests: { cpu: '25m', memory: '130Mi' } };
const SCHEDULER = { replicas: 1, requests: { cpu: '50m', memory: '256Mi' } };

/** Says that a section is not merged with the one that wins, where that loses something. */
function reportShadowed(loser: Field, winner: Field, kind: WorkerKind): void {
  const { run, ref } = loser;
  const lost = loser
    .entries()
    .filter(([key, entry]) => entry.written && !(ref.path[1] === 'worker' && winner.get(key).written));
  if (!lost.length) return;
  const message = `Operator ${run.release} configures the ${kind} workers from ${winner.label} alone when it is set, so ${listed(lost.map(([, entry]) => entry.label))} ${lost.length > 1 ? 'do' : 'does'} not reach them. Set everything in \`default_worker\` and \`activation_worker\`, and remove \`worker\`.`;
  run.report('shadowed-field', { ...ref, key: true }, message, { variant: kind });
}

/** Which of `worker` and the worker's own section applies. They are never merged. */
function sectionFor({ run, has }: Eda, kind: WorkerKind): { component: Field; sizing: Sizing } {
  const general = run.field('worker');
  const specific = run.field(`${kind}_worker`);
  const [hasGeneral, hasSpecific] = [general.peek !== undefined, specific.peek !== undefined];
  if (hasGeneral && !(hasSpecific && has.specificWorkersWin)) {
    if (hasSpecific) reportShadowed(specific, general, kind);
    return { component: general, sizing: has.specificWorkersWin ? { replicas: 2 } : GENERAL };
  }
  if (hasGeneral) reportShadowed(general, specific, kind);
  const activation = { replicas: has.specificWorkersWin ? 2 : 5, requests: { cpu: '25m', memory: '150Mi' } };
  return { component: specific, sizing: kind === 'default' ? GENERAL : activation };
}

export function renderWorker(pods: Pods, kind: WorkerKind, moreVariables: readonly Draft[] = []): void {
  const { eda } = pods;
  const { component, sizing } = sectionFor(eda, kind);
  const resources = resourcesOf(component, sizing.requests);
  const workerClass = kind === 'default' ? 'DefaultWorker' : 'ActivationWorker';
  const { redisQueue } = eda.has;
  const task = redisQueue
    ? `rqworker --worker-class aap_eda.core.tasking.${workerClass}`
    : `dispatcherd --worker-class ${workerClass}`;
  const media = eda.named('-media-data');
  const env = [...pods.fullLogin, ...moreVariables];
  const worker = pods.container(`eda-${kind}-worker`, resources, {
    args: shell(`aap-eda-manage ${task}`),
    env,
    ports: redisQueue ? [{ containerPort: 8000 }] : undefined,
    volumeMounts: [{ name: media, mountPath: '/var/lib/eda/files' }, ...pods.trustMounts],
  });
  const volumes = [{ name: media, emptyDir: {} }, ...pods.trustVolumes];
  const pod = pods.backend([pods.migrationWait(resources, env), pods.trustInit(resources)], [worker], volumes);
  pods.emit({ name: `${kind}-worker`, component, sizing, pod });
}

export function renderScheduler(pods: Pods): void {
  const component = pods.eda.run.field('scheduler');
  const command = shell('aap-eda-manage scheduler');
  const container = pods.container('eda-scheduler', resourcesOf(component, SCHEDULER.requests), { command });
  pods.emit({ name: 'scheduler', component, sizing: SCHEDULER, pod: pods.backend([], [container], []) });
}
