import { code } from '../../model/wording.ts';
import { checkSelector } from '../metadata.ts';
import { DNS_LABEL, oneOf, patterned } from '../names.ts';
import { checkPodTemplate } from '../pod/template.ts';
import type { Section } from '../section.ts';
import { checkClaimSpec } from './claim.ts';
import { SCHEDULE } from './schedule.ts';

const ALWAYS = oneOf('Always');
const JOB_RESTART = oneOf('Never', 'OnFailure');
const DEPLOYMENT_STRATEGY = oneOf('RollingUpdate', 'Recreate');
const SET_STRATEGY = oneOf('RollingUpdate', 'OnDelete');
const POD_MANAGEMENT = oneOf('OrderedReady', 'Parallel');
const CONCURRENCY = oneOf('Allow', 'Forbid', 'Replace');
const PERCENTAGE = patterned(/^\d+%$/, Infinity, 'be a number without quotes, or a percentage');
/** A StatefulSet labels its pods with its name, a dash and a hash of nine or ten characters. */
const MAX_SET_NAME = 52;

function checkReplicated(spec: Section, claims?: readonly Section[]): void {
  const [selector, template] = [spec.at('selector'), spec.at('template')];
  spec.within('replicas', 0);
  spec.within('minReadySeconds', 0);
  checkSelector(selector);
  const [wanted, labels] = [selector.at('matchLabels'), template.at('metadata').at('labels')];
  const keys = wanted.keys();
  if (!keys.length && !selector.list('matchExpressions').length) {
    selector.refuse('matchLabels', 'select some pods', { related: [selector.path('matchExpressions')] });
  }
  for (const key of keys) {
    if (labels.raw(key) !== undefined && labels.text(key) === wanted.text(key)) continue;
    labels.refuse(key, `be ${code(wanted.text(key))} to match the selector`, { related: [wanted.path(key)] });
  }
  const pod = template.at('spec');
  pod.matchUnlessEmpty('restartPolicy', ALWAYS);
  if (pod.has('activeDeadlineSeconds')) pod.refuse('activeDeadlineSeconds', 'be absent');
  checkPodTemplate(template, claims);
}

/** A count or a percentage of pods, as a number. Both default to a quarter. */
function checkShare(update: Section, key: string): number {
  const value = update.raw(key) ?? '25%';
  if (typeof value !== 'string') update.within(key, 0);
  else if (update.has(key)) {
    update.match(key, PERCENTAGE, { repairs: /^\d+$/.test(value) ? [update.replacement(key, Number(value))] : [] });
  }
  return Number.parseInt(String(value), 10);
}

function checkStrategy(strategy: Section): void {
  strategy.matchUnlessEmpty('type', DEPLOYMENT_STRATEGY);
  if (!strategy.has('rollingUpdate')) return;
  if (strategy.text('type') === 'Recreate') {
    const details = { related: [strategy.path('type')], repairs: [strategy.removal('rollingUpdate')] };
    strategy.refuse('rollingUpdate', 'be absent when `type` is `Recreate`', details);
    return;
  }
  const update = strategy.at('rollingUpdate');
  const [unavailable, surge] = [checkShare(update, 'maxUnavailable'), checkShare(update, 'maxSurge')];
  if (unavailable > 100 && update.text('maxUnavailable').endsWith('%'))
    update.refuse('maxUnavailable', 'be at most 100%');
  if (unavailable === 0 && surge === 0) {
    update.refuse('maxUnavailable', 'be above zero when `maxSurge` is zero', { related: [update.path('maxSurge')] });
  }
}

export function checkDeployment(deployment: Section): void {
  const spec = deployment.at('spec');
  checkReplicated(spec);
  spec.ifSet('strategy', checkStrategy);
  spec.within('revisionHistoryLimit', 0);
  if (spec.number('progressDeadlineSeconds', 600) <= Math.max(0, spec.number('minReadySeconds'))) {
    const related = [spec.path('minReadySeconds')];
    spec.refuse('progressDeadlineSeconds', 'be above `minReadySeconds`', { related });
  }
}

export function checkStatefulSet(set: Section): void {
  const [metadata, spec] = [set.at('metadata'), set.at('spec')];
  const claims = spec.items('volumeClaimTemplates');
  checkReplicated(spec, claims);
  for (const claim of claims) {
    claim.at('metadata').match('name', DNS_LABEL);
    checkClaimSpec(claim.at('spec'));
  }
  spec.matchUnlessEmpty('serviceName', DNS_LABEL);
  spec.matchUnlessEmpty('podManagementPolicy', POD_MANAGEMENT);
  spec.at('updateStrategy').matchUnlessEmpty('type', SET_STRATEGY);
  const excess = metadata.text('name').length - MAX_SET_NAME;
  if (excess > 1) {
    const reason = `${metadata.describe('name')}, which is too long for the label that each of its pods gets`;
    metadata.report('stalls', 'name', reason, { excess });
  }
}

export function checkJob(job: Section): void {
  const spec = job.at('spec');
  for (const key of [
    'backoffLimit',
    'parallelism',
    'completions',
    'activeDeadlineSeconds',
    'ttlSecondsAfterFinished',
  ]) {
    spec.within(key, 0);
  }
  spec.at('template').at('spec').match('restartPolicy', JOB_RESTART);
  checkPodTemplate(spec.at('template'));
}

export function checkCronJob(cronJob: Section): void {
  const spec = cronJob.at('spec');
  spec.match('schedule', SCHEDULE);
  spec.matchUnlessEmpty('concurrencyPolicy', CONCURRENCY);
  for (const key of ['startingDeadlineSeconds', 'successfulJobsHistoryLimit', 'failedJobsHistoryLimit'])
    spec.within(key, 0);
  checkJob(spec.at('jobTemplate'));
}
