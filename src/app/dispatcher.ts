import { setMaxListeners } from 'node:events';
import type { Probot } from 'probot';
import { type Account, Api, accountOf, type Client } from '../github/api.ts';
import { ObjectCache } from '../github/cache.ts';
import { CheckRuns } from '../github/check-runs.ts';
import { RateLimited } from '../github/transport.ts';
import type { Evaluator } from './evaluation/evaluator.ts';
import type { Context } from './gate/context.ts';
import { closeOrphans, gate, observeOrFail } from './gate/gate.ts';
import type { Scene } from './gate/scene.ts';
import { describeError, type Log } from './log.ts';
import type { Metrics } from './metrics.ts';
import { type GroupJob, type InRepository, type Job, laneOf, type PullJob, placeOf } from './queue/job.ts';
import type { Queue } from './queue/queue.ts';
import type { Settings } from './settings.ts';
import { installationsToSweep, missedRequests, owedIn, repositoriesToSweep, rerunsFor } from './sweep.ts';

export interface Services {
  readonly settings: Settings;
  readonly probot: Probot;
  readonly evaluator: Evaluator;
  readonly metrics: Metrics;
  readonly log: Probot['log'];
  readonly add: Queue['add'];
}

const CACHE_BYTES = 48 * 1024 * 1024;
/** After this many tries, a job is left to the sweep. */
const MAX_FAILURES = 5;
const MAX_LAGGING_TRIES = 3;
const CLOSING_MS = 60_000;
const OUTAGE_RETRY_MS = 60_000;
const MISSED_REQUEST_WINDOW_MS = 24 * 3600 * 1000;
const DELIVERY_LOG_LAG_MS = 60_000;

/** The API can trail an event by some seconds, and then still shows what the event says is past. */
function isBehind({ head, own }: Scene, job: PullJob): boolean {
  return own ? head !== job.head && (job.left ?? []).includes(head) : job.head !== undefined;
}

/** Does each kind of job, and decides what is tried again and when. */
export class Dispatcher {
  private readonly accounts = new Map<number, Promise<Account>>();
  private readonly cache = new ObjectCache(CACHE_BYTES);
  private deliveriesSince = Date.now() - MISSED_REQUEST_WINDOW_MS;

  constructor(private readonly services: Services) {}

  async handle(job: Job, interrupt: AbortSignal): Promise<void> {
    const { settings, metrics } = this.services;
    const log = this.services.log.child({ job: laneOf(job), ...('repository' in job && job.repository) });
    const stop = new AbortController();
    const abort = (): void => stop.abort(interrupt.reason);
    const deadline = setTimeout(() => stop.abort(new DOMException('', 'TimeoutError')), settings.jobMs);
    interrupt.addEventListener('abort', abort);
    setMaxListeners(0, stop.signal);
    const started = Date.now();
    const outcome = await this.perform(job, stop.signal, log).catch((error) =>
      interrupt.aborted ? 'interrupted' : this.recover(job, error, log),
    );
    clearTimeout(deadline);
    interrupt.removeEventListener('abort', abort);
    // Ends the reads that were running beside one that failed.
    stop.abort();
    metrics.jobs.observe({ kind: job.kind, outcome }, (Date.now() - started) / 1000);
    log[outcome === 'done' || outcome === 'settled' ? 'debug' : 'info'](
      { outcome, ms: Date.now() - started },
      'job ended',
    );
  }

  /** Installation 0 is the App itself. */
  async apiFor(installation: number, signal: AbortSignal): Promise<Api> {
    return new Api(await this.accountFor(installation), signal);
  }

  private accountFor(installation: number): Promise<Account> {
    const { probot, settings } = this.services;
    const account =
      this.accounts.get(installation) ??
      probot.auth(installation).then((client) => accountOf(client as unknown as Client, settings.patience));
    this.accounts.set(installation, account);
    return account;
  }

  private async contextFor(job: InRepository, signal: AbortSignal, log: Log): Promise<Context> {
    const { settings, evaluator } = this.services;
    const { checkName, appId } = settings;
    const { repository } = job;
    const account = await this.accountFor(job.installation);
    const checksUntil = (end: AbortSignal): CheckRuns =>
      new CheckRuns(new Api(account, end), repository, checkName, appId);
    return {
      api: new Api(account, signal),
      repository,
      checkName,
      checks: checksUntil(signal),
      checksAfterAbort: () => checksUntil(AbortSignal.timeout(CLOSING_MS)),
      // Comments have a rate limit of their own, which must not hold back the verdict time after time.
      postsComments: (job.deferrals ?? 0) < 2,
      offersButton: 'pull' in job,
      evaluator,
      cache: this.cache,
      signal,
      log,
    };
  }

  private async perform(job: Job, signal: AbortSignal, log: Log): Promise<string> {
    switch (job.kind) {
      case 'pull':
      case 'group':
        return this.review(job, await this.contextFor(job, signal, log));
      case 'rerun':
        return this.addAll(await rerunsFor(await this.contextFor(job, signal, log), job));
      case 'sweep-repository':
        return this.addAll(await owedIn(await this.contextFor(job, signal, log), job, this.services.settings.appId));
      case 'sweep-installation':
        return this.addAll(await repositoriesToSweep(await this.apiFor(job.installation, signal), job.installation));
      case 'sweep-app':
        return this.sweep(await this.apiFor(0, signal), log);
      default:
        return 'unknown';
    }
  }

  private async addAll(jobs: readonly Job[]): Promise<string> {
    for (const job of jobs) await this.services.add(job);
    return 'done';
  }

  private async sweep(api: Api, log: Log): Promise<string> {
    const started = Date.now();
    await this.addAll(await installationsToSweep(api, log));
    for (const delivery of await missedRequests(api, this.deliveriesSince)) {
      await this.services.probot.receive(delivery as Parameters<Probot['receive']>[0]);
    }
    this.deliveriesSince = started - DELIVERY_LOG_LAG_MS;
    return 'done';
  }

  private async review(job: PullJob | GroupJob, context: Context): Promise<string> {
    const { add } = this.services;
    const scene = await observeOrFail(context, job);
    const outcome = await gate(context, job, scene);
    if (outcome.is === 'superseded') {
      await add(job.kind === 'pull' ? { ...job, head: undefined, left: [...(job.left ?? []), scene.head] } : job);
      return outcome.is;
    }
    if (job.kind === 'pull') await this.tidy(job, scene, context);
    if (outcome.is === 'unfinished' && outcome.retry) await add(job, OUTAGE_RETRY_MS);
    else if (job.kind === 'pull' && isBehind(scene, job)) await this.retry(job, MAX_LAGGING_TRIES);
    return outcome.is === 'judged' ? outcome.result.conclusion : outcome.is;
  }

  /** A commit that was left behind keeps no run in progress, and its verdict no longer speaks for this pull request. */
  private async tidy(job: PullJob, scene: Scene, context: Context): Promise<void> {
    const left = [...new Set(job.left)].filter((commit) => commit !== scene.head || !scene.own);
    const staying = scene.neighbours.filter(({ head }) => left.includes(head));
    await this.addAll(staying.map(({ pull }) => ({ ...placeOf(job), kind: 'pull', pull })));
    for (const commit of left) await closeOrphans(context, await context.checks.list(commit), job.pull);
  }

  private async recover(job: Job, error: unknown, log: Log): Promise<string> {
    log.warn(describeError(error), 'a job failed');
    const deferred = error instanceof RateLimited;
    await (deferred
      ? this.services.add({ ...job, deferrals: (job.deferrals ?? 0) + 1 }, error.until - Date.now())
      : this.retry(job, MAX_FAILURES)
    ).catch(() => log.error('the queue is full, so the job is left to the sweep'));
    return deferred ? 'deferred' : 'error';
  }

  private async retry(job: Job, limit: number): Promise<void> {
    const failures = (job.failures ?? 0) + 1;
    if (failures <= limit)
      await this.services.add({ ...job, failures }, this.services.settings.patience.retryMs * 4 ** failures);
  }
}
