import type { Api, Repository } from './api.ts';
import { isRefusal } from './transport.ts';

/** One entry of a merge queue, as its branch shows it. */
export interface MergeGroup {
  readonly head: string;
  readonly baseBranch: string;
  readonly pull: number;
  /** The commit that it was built on: the entry ahead of it, or else the base branch. */
  readonly parent: string;
}

const QUEUE_REF = /^refs\/heads\/gh-readonly-queue\/(.+)\/pr-(\d+)-([0-9a-f]{40,64})$/;
const EMPTY_REPOSITORY = 409;

export async function mergeGroups(api: Api, repository: Repository): Promise<MergeGroup[]> {
  const refs = await api
    .rest((rest) => rest.git.listMatchingRefs({ ...repository, ref: 'heads/gh-readonly-queue/' }))
    .catch((error) => {
      if (isRefusal(error, EMPTY_REPOSITORY)) return [];
      throw error;
    });
  return refs.flatMap(({ ref, object }) => {
    const [, baseBranch, pull, parent] = QUEUE_REF.exec(ref) ?? [];
    return baseBranch && parent ? [{ head: object.sha, baseBranch, pull: Number(pull), parent }] : [];
  });
}

/** The pull requests that a group's commit holds: its own, and those ahead of it in the queue. */
export function pullsInGroup(head: string, groups: readonly MergeGroup[]): number[] {
  const byHead = new Map(groups.map((group) => [group.head, group]));
  const chain = new Set<MergeGroup>();
  for (let group = byHead.get(head); group && !chain.has(group); group = byHead.get(group.parent)) chain.add(group);
  return Array.from(chain, ({ pull }) => pull);
}

export async function branchTip(api: Api, repository: Repository, branch: string): Promise<string> {
  return (await api.rest((rest) => rest.git.getRef({ ...repository, ref: `heads/${branch}` }))).object.sha;
}
