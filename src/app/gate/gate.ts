import { type Acceptance, acceptancesIn, recordOf } from '../../github/acceptance.ts';
import { resultOf, supersededResult, unfinishedResult } from '../../github/check-result.ts';
import type { Result, Run, RunLabel } from '../../github/check-runs.ts';
import { isSettled, scopeOf } from '../../github/standing.ts';
import { GitHubError, isRefusal, RateLimited } from '../../github/transport.ts';
import type { Review } from '../../model/review.ts';
import { InputError } from '../../model/tree.ts';
import { describeError } from '../log.ts';
import type { GroupJob, PullJob } from '../queue/job.ts';
import { HandedOver, Stopping } from '../queue/queue.ts';
import { assess } from './assess.ts';
import { earlierThreads, updateComments } from './comments.ts';
import type { Context } from './context.ts';
import { honour, verdictOn } from './override.ts';
import { type Change, observe, type Scene } from './scene.ts';

type GateJob = PullJob | GroupJob;

export type Outcome =
  | { readonly is: 'closed' | 'settled' | 'superseded' }
  | { readonly is: 'judged'; readonly result: Result; readonly review: Review }
  | { readonly is: 'unfinished'; readonly reason: string; readonly retry: boolean };

const scopeIn = ({ own, siblings }: Scene): string => (own ? scopeOf([own, ...siblings]) : '');

/** What the check may say of a failure, and whether trying again can help. A bug's message could quote a secret. */
function explain(error: unknown): { reason: string; retry: boolean } {
  if (error instanceof InputError) return { reason: error.message, retry: false };
  if (error instanceof GitHubError) return { reason: `${error.message}, so the change was not read.`, retry: true };
  if (error instanceof Stopping) return { reason: 'The App was stopped in the middle of this review.', retry: true };
  if ((error as Error).name === 'TimeoutError') return { reason: 'The review ran out of time.', retry: true };
  return { reason: 'The App met an internal error. Its log has the details.', retry: false };
}

/** Closes the runs that an interrupted job for this pull request left in progress. */
export async function closeOrphans({ checks }: Context, runs: readonly Run[], pull: number | undefined): Promise<void> {
  for (const run of runs.filter((each) => each.pull === pull && !each.isCompleted)) {
    await checks.complete(run, supersededResult(run.output.text));
  }
}

/** A completed run cannot be reopened, so each verdict gets a new one, unless an interrupted try has left just that. */
async function openRun(context: Context, scene: Scene, label: RunLabel, accepted: Acceptance[]): Promise<Run> {
  const output = { title: 'Reviewing', summary: 'The review is in progress.', text: recordOf(accepted) };
  const [newest, ...older] = scene.runs;
  const isOrphan = newest && !newest.isCompleted && newest.pull === label.pull && newest.scope === label.scope;
  const adopts = isOrphan && newest.output.text.trim() === output.text.trim();
  await closeOrphans(context, adopts ? older : scene.runs, label.pull);
  return adopts
    ? { ...newest, ask: label.ask ?? newest.ask }
    : context.checks.open(scene.head, label, output, scene.runs);
}

/** Gives no result if the change has moved on. Comments come first, so a completed run means that they are done. */
async function reach(context: Context, job: GateJob, scene: Scene, own: Change, run: Run): Promise<Outcome> {
  const { head, siblings, filesUrl } = scene;
  const assessment = await assess(context, job, head, own);
  const others = [];
  for (const sibling of siblings) others.push(await assess(context, job, head, sibling));

  const [now, threads] = await Promise.all([observe(context, job), earlierThreads(context, own.pull)]);
  if (now.head !== head || scopeIn(now) !== scopeIn(scene)) return { is: 'superseded' };
  const accepted = acceptancesIn([run, ...now.runs]);
  const verdict = await verdictOn(context, assessment, accepted);
  const shared = await Promise.all(others.map((other) => verdictOn(context, other, accepted)));
  const inline = await updateComments(context, head, assessment, threads);
  const result = resultOf([verdict, ...shared], { filesUrl, inline, accepted, offersButton: context.offersButton });
  return { is: 'judged', result, review: verdict.review };
}

async function publish({ checks }: Context, run: Run, result: Result): Promise<void> {
  await checks.complete(run, result).catch((error) => {
    // One annotation that GitHub refuses must not cost the verdict. The summary has the same findings.
    if (!isRefusal(error, 422) || !result.annotations?.length) throw error;
    return checks.complete(run, { ...result, annotations: [] });
  });
}

/**
 * Brings the check and the comments of a scene up to date. A run that was opened is completed on every way out, but
 * two: a rate limit and a handover are thrown, and the job's next try takes the run over.
 */
export async function gate(context: Context, job: GateJob, scene: Scene): Promise<Outcome> {
  const { head, own, runs } = scene;
  if (!own) return { is: 'closed' };
  const label = { pull: own.pull, scope: scopeIn(scene), ask: job.ask?.head === head ? job.ask.id : undefined };
  const granted = await honour(context, (job.kind === 'pull' && job.clicks) || [], runs);
  if (!granted.length && isSettled(runs, label)) return { is: 'settled' };

  const run = await openRun(context, scene, label, [...acceptancesIn(runs), ...granted]);
  try {
    const outcome = await reach(context, job, scene, own, run);
    await publish(context, run, outcome.is === 'judged' ? outcome.result : supersededResult(run.output.text));
    return outcome;
  } catch (error) {
    if (error instanceof RateLimited || error instanceof HandedOver) throw error;
    const isExpected = error instanceof InputError || error instanceof Stopping;
    context.log[isExpected ? 'warn' : 'error'](describeError(error), 'the review could not finish');
    const { reason, retry } = explain(error);
    await context.checksAfterAbort().complete(run, unfinishedResult(reason, retry, run.output.text));
    return { is: 'unfinished', reason, retry };
  }
}

/** If a fresh verdict was asked for and the pull request cannot even be read, an old pass must not stand. */
export async function observeOrFail(context: Context, job: GateJob): Promise<Scene> {
  try {
    return await observe(context, job);
  } catch (error) {
    if (error instanceof GitHubError && job.ask && !job.failures) {
      const result = unfinishedResult(explain(error).reason, true, '');
      const label = { pull: job.kind === 'pull' ? job.pull : undefined, scope: '' };
      await context.checks.complete(await context.checks.open(job.ask.head, label, result.output, []), result);
    }
    throw error;
  }
}
