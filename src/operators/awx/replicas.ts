import { inRange } from '../../model/releases.ts';
import type { Field } from '../toolkit/index.ts';
import { BUGS } from './bugs.ts';
import type { Awx, Pod } from './context.ts';

/** The releases that, with no pod of this kind, wait for one or stop. The others skip the steps that need it. */
const NEEDS_POD = { task: { before: '2.0.0' }, web: { since: '2.15.0' } } as const;

function reportZero(awx: Awx, count: Field, pod: Pod): void {
  const { run } = awx;
  const loss = pod === 'web' ? 'nobody can reach AWX' : 'no job runs';
  const stuck = inRange(run.release, NEEDS_POD[pod])
    ? ` Operator ${run.release} also fails for want of a pod to run its set-up in, so a new installation is never finished.`
    : '';
  const message = `With 0 here AWX has no ${pod} pod, and ${loss}.${stuck} Use 1 or more, unless you mean to shut AWX down.`;
  run.report('zero-replicas', count, message);
}

/** The field that sets a Deployment's number of pods, if the operator sets one. */
export function replicasOf(awx: Awx, pod: Pod): Field | undefined {
  const { has, run } = awx;
  if (has.unmanagedReplicas && !awx.field(`${pod}_manage_replicas`).bool) return undefined;
  const shared = awx.field('replicas');
  const count = (has.separateDeployments ? [awx.field(`${pod}_replicas`), shared] : [shared]).find(
    (field) => field.defined && !(field.value === 0 && run.hits(BUGS.zeroReplicas, field)),
  );
  if (count?.value === 0) reportZero(awx, count, pod);
  return count;
}
