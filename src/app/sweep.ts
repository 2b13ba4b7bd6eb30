import type { Api } from '../github/api.ts';
import { mergeGroups } from '../github/merge-queue.ts';
import { openPulls, openPullsWithRuns } from '../github/pulls.ts';
import { isSettled, scopeOf } from '../github/standing.ts';
import { groupBy } from '../model/groups.ts';
import type { Context } from './gate/context.ts';
import type { Log } from './log.ts';
import { lackingIn } from './permissions.ts';
import { type Job, placeOf, type RepositorySweep, type RerunJob } from './queue/job.ts';

// GitHub never repeats a delivery that failed, and a process can die with work queued. A sweep finds what is owed.

export interface Delivery {
  readonly id: string;
  readonly name: string;
  readonly payload: unknown;
}

/** What a person asked for, which the state of a repository does not show. */
const REQUESTS = ['rerequested', 'requested_action', 'reopened'];
const MAX_DELIVERY_PAGES = 10;

export async function installationsToSweep(api: Api, log: Log): Promise<Job[]> {
  const jobs: Job[] = [];
  const installations = api.pages(
    (rest, page) => rest.apps.listInstallations(page),
    (data) => data,
  );
  for await (const installation of installations) {
    const lacking = lackingIn(installation);
    if (lacking.length)
      log.warn({ installation: installation.id, lacking }, 'an installation has not approved all permissions');
    if (!installation.suspended_at) jobs.push({ v: 1, kind: 'sweep-installation', installation: installation.id });
  }
  return jobs;
}

export async function repositoriesToSweep(api: Api, installation: number): Promise<Job[]> {
  const jobs: Job[] = [];
  const repositories = api.pages(
    (rest, page) => rest.apps.listReposAccessibleToInstallation(page),
    (data) => data.repositories,
  );
  for await (const { id, name, owner, archived, disabled } of repositories) {
    if (archived || disabled) continue;
    const repository = { owner: owner.login, repo: name };
    jobs.push({ v: 1, kind: 'sweep-repository', installation, repository, repositoryId: id });
  }
  return jobs;
}

/** A job for each open pull request that lacks a verdict, and for each merge group. */
export async function owedIn(
  { api, repository, checkName }: Context,
  job: RepositorySweep,
  appId: number,
): Promise<Job[]> {
  const pulls = await openPullsWithRuns(api, repository, { appId, checkName });
  const byHead = groupBy(pulls, ({ head }) => head);
  const owed = pulls.flatMap(({ pull, head, runs }): Job[] => {
    const left = [...runs]
      .filter(([commit, each]) => commit !== head && each.some((run) => run.pull === pull && !run.isCompleted))
      .map(([commit]) => commit);
    const settled = isSettled(runs.get(head) ?? [], { pull, scope: scopeOf(byHead.get(head) ?? []) });
    return settled && !left.length ? [] : [{ ...placeOf(job), kind: 'pull', pull, head, left }];
  });
  const groups = pulls.length ? await mergeGroups(api, repository) : [];
  return [
    ...groups.map(({ head, baseBranch }): Job => ({ ...placeOf(job), kind: 'group', head, baseBranch })),
    ...owed,
  ];
}

/** A job for whatever is proposed with the commit on which Re-run was pressed. */
export async function rerunsFor({ api, repository }: Context, job: RerunJob): Promise<Job[]> {
  const { ask } = job;
  const pulls = (await openPulls(api, repository)).filter(({ head }) => head === ask.head);
  if (pulls.length) return pulls.map(({ pull }) => ({ ...placeOf(job), kind: 'pull', pull, ask }));
  const groups = (await mergeGroups(api, repository)).filter(({ head }) => head === ask.head);
  return groups.map(({ head, baseBranch }) => ({ ...placeOf(job), kind: 'group', head, baseBranch, ask }));
}

/** The requests since a time whose delivery failed, oldest first. */
export async function missedRequests(api: Api, since: number): Promise<Delivery[]> {
  const missed: Delivery[] = [];
  let cursor: string | undefined;
  for (let page = 0; page < MAX_DELIVERY_PAGES; page++) {
    const query = { per_page: 100, status: 'failure', cursor };
    const { data, headers } = await api.persist(({ rest }) => rest.apps.listWebhookDeliveries(query));
    const recent = data.filter(({ delivered_at }) => Date.parse(delivered_at) >= since);
    for (const { id, guid, event, action, status } of recent) {
      if (status === 'OK' || !REQUESTS.includes(action ?? '')) continue;
      // Ids have outgrown JavaScript's numbers, so Octokit gives a bigint, which it takes back only as text.
      const delivery_id = String(id) as unknown as number;
      const { request } = await api.rest((rest) => rest.apps.getWebhookDelivery({ delivery_id }));
      missed.unshift({ id: guid, name: event, payload: request.payload });
    }
    const next = /<([^>]+)>; rel="next"/.exec(headers.link ?? '')?.[1];
    cursor = (next && new URL(next).searchParams.get('cursor')) || undefined;
    if (!cursor || recent.length < data.length) break;
  }
  return missed;
}
