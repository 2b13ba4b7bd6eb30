import type { Run } from '../../github/check-runs.ts';
import { branchTip, mergeGroups, pullsInGroup } from '../../github/merge-queue.ts';
import { openPulls, type Pull, readPull } from '../../github/pulls.ts';
import type { Subject } from '../../github/standing.ts';
import type { GroupJob, PullJob } from '../queue/job.ts';
import type { Context } from './context.ts';

export interface Change extends Subject {
  readonly baseTip: string;
  /** For a merge group, the pull requests in it. */
  readonly queued?: readonly number[];
}

/** What GitHub shows now. An event may be late, repeated or out of order, so nothing here comes from one. */
export interface Scene {
  readonly head: string;
  /** The job's own change. Absent if it is closed. */
  readonly own?: Change;
  /** Other pull requests with the same head, which share its check. */
  readonly siblings: readonly Change[];
  readonly runs: readonly Run[];
  /** Other open pull requests, whatever their head. */
  readonly neighbours: readonly Pull[];
  readonly filesUrl?: string;
}

async function observePull({ api, repository, checks }: Context, job: PullJob): Promise<Scene> {
  const { pull: number, head: likelyHead } = job;
  const [{ own, recent, hasOlder, webUrl }, likelyRuns] = await Promise.all([
    readPull(api, repository, number),
    // Asking ahead saves a round. If it fails, the request below decides.
    likelyHead ? checks.list(likelyHead).catch(() => undefined) : undefined,
  ]);
  const runs = (own.head === likelyHead && likelyRuns) || (await checks.list(own.head));
  const neighbours = recent.filter(({ pull }) => pull !== number);
  // An older pull request on this commit has left a run that names it.
  for (const pull of hasOlder ? new Set(runs.map((run) => run.pull)) : []) {
    if (!pull || pull === number || neighbours.some((each) => each.pull === pull)) continue;
    const older = (await readPull(api, repository, pull)).own;
    if (older.isOpen) neighbours.push(older);
  }
  return {
    head: own.head,
    own: own.isOpen ? own : undefined,
    siblings: neighbours.filter(({ head }) => head === own.head),
    runs,
    neighbours,
    filesUrl: `${webUrl}/blob/${own.head}`,
  };
}

/**
 * A group is compared with its base branch, not with the entry ahead of it: a queue may merge on the last entry's
 * check alone, and then an error from an earlier entry must not count as an existing one.
 */
async function observeGroup({ api, repository, checks }: Context, { head, baseBranch }: GroupJob): Promise<Scene> {
  const [runs, groups, pulls] = await Promise.all([
    checks.list(head),
    mergeGroups(api, repository),
    openPulls(api, repository),
  ]);
  // Read after the queue, so that an entry which merges meanwhile is in one or the other.
  const baseTip = await branchTip(api, repository, baseBranch);
  // A branch that only looks like a queue's must not overwrite the verdict on a pull request.
  const own = pulls.some((pull) => pull.head === head)
    ? undefined
    : { baseBranch, baseTip, queued: pullsInGroup(head, groups) };
  return { head, own, siblings: [], runs, neighbours: [] };
}

export function observe(context: Context, job: PullJob | GroupJob): Promise<Scene> {
  return job.kind === 'pull' ? observePull(context, job) : observeGroup(context, job);
}
