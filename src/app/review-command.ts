import { setMaxListeners } from 'node:events';
import { appendFileSync } from 'node:fs';
import { Octokit } from '@octokit/rest';
import { Api, accountOf } from '../github/api.ts';
import { ObjectCache } from '../github/cache.ts';
import { CheckRuns } from '../github/check-runs.ts';
import { GitHubError, isRefusal, RateLimited, wholeFetch } from '../github/transport.ts';
import { InputError } from '../model/tree.ts';
import { workflowAnnotations } from '../report/workflow.ts';
import { Evaluator } from './evaluation/evaluator.ts';
import type { Checks, Context } from './gate/context.ts';
import { gate, type Outcome } from './gate/gate.ts';
import { observe } from './gate/scene.ts';
import type { Log } from './log.ts';
import type { PullJob } from './queue/job.ts';
import { type Environment, reviewSettingsOf } from './settings.ts';

export interface ReviewRequest {
  /** `OWNER/REPO#NUMBER`. */
  readonly target: string;
  readonly dryRun: boolean;
  readonly env: Environment;
}

const MAX_ROUNDS = 3;
const CACHE_BYTES = 64 * 1024 * 1024;
/** There is no queue to come back to, so a rate limit is waited for longer. */
const PAUSE_MS = 300_000;

const quiet = (): void => {};
const toStderr = (fields: object | string, message?: string): void =>
  void process.stderr.write(`${message ?? fields} ${message ? JSON.stringify(fields) : ''}\n`);
const LOG: Log = { debug: quiet, info: quiet, warn: toStderr, error: toStderr };

/** Checks for a token that may not be allowed to write them: a person's, or a workflow's on a fork. */
class OptionalChecks extends CheckRuns {
  isWritable = true;

  override async open(...[commit, label, output, earlier]: Parameters<Checks['open']>): ReturnType<Checks['open']> {
    try {
      if (this.isWritable) return await super.open(commit, label, output, earlier);
    } catch (error) {
      if (!isRefusal(error, 403, 404)) throw error;
      this.isWritable = false;
    }
    return { ...label, id: 0, isCompleted: false, output, annotationCount: 0 };
  }

  override async complete(...request: Parameters<Checks['complete']>): Promise<void> {
    if (this.isWritable) await super.complete(...request);
  }
}

function jobFor(target: string): PullJob {
  const [, owner, repo, number] = /^([\w.-]+)\/([\w.-]+)#([1-9]\d{0,8})$/.exec(target) ?? [];
  if (!owner || !repo) throw new InputError(`"${target}" is not of the form OWNER/REPO#NUMBER.`);
  return { v: 1, kind: 'pull', installation: 0, repositoryId: 0, repository: { owner, repo }, pull: Number(number) };
}

async function verdictFor(context: Context, job: PullJob, target: string): Promise<Outcome & { is: 'judged' }> {
  try {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const outcome = await gate(context, job, await observe(context, job));
      if (outcome.is === 'judged') return outcome;
      if (outcome.is === 'unfinished') throw new InputError(outcome.reason);
      if (outcome.is === 'closed') throw new InputError(`${target} is not open.`);
    }
    throw new InputError(`${target} kept changing during the review.`);
  } catch (error) {
    if (!(error instanceof GitHubError || error instanceof RateLimited)) throw error;
    const hint = isRefusal(error, 401, 403, 404)
      ? ` Check that ${target} exists and that GITHUB_TOKEN may read it.`
      : '';
    throw new InputError(`${error.message}.${hint}`);
  }
}

/** Reviews one pull request with a token, as the App would, and gives the exit status. */
export async function reviewPullRequest({ target, dryRun, env }: ReviewRequest): Promise<number> {
  const job = jobFor(target);
  if (!env.GITHUB_TOKEN) throw new InputError('Set GITHUB_TOKEN to a token that may read the repository.');
  const { checkName, evaluation, jobMs, patience } = reviewSettingsOf(env);
  const client = new Octokit({
    auth: env.GITHUB_TOKEN,
    baseUrl: env.GITHUB_API_URL?.replace(/\/+$/, '') || undefined,
    request: { fetch: wholeFetch },
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
  });
  const account = accountOf(client, { ...patience, pauseMs: PAUSE_MS });
  const { repository } = job;
  const signal = AbortSignal.timeout(jobMs);
  const endless = new AbortController().signal;
  setMaxListeners(0, signal);
  const checks = new OptionalChecks(new Api(account, endless), repository, checkName);
  checks.isWritable = !dryRun;
  const evaluator = new Evaluator(evaluation);
  const context: Context = {
    api: new Api(account, signal),
    repository,
    checkName,
    checks,
    checksAfterAbort: () => checks,
    postsComments: !dryRun,
    offersButton: false,
    evaluator,
    cache: new ObjectCache(CACHE_BYTES),
    signal,
    log: LOG,
  };
  const { result, review } = await verdictFor(context, job, target).finally(() => evaluator.close());

  const { title, summary } = result.output;
  if (env.GITHUB_STEP_SUMMARY) appendFileSync(env.GITHUB_STEP_SUMMARY, summary);
  // A workflow obeys lines that start with `::`, so the summary, which quotes the repository, stays out of its log.
  if (dryRun && !env.GITHUB_ACTIONS) process.stdout.write(summary);
  else process.stdout.write(`${checks.isWritable ? '' : workflowAnnotations(review)}${checkName}: ${title}\n`);
  return result.conclusion === 'success' ? 0 : 1;
}
