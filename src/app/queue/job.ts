import type { Repository } from '../../github/api.ts';

// A job says "look at this again" and is harmless to repeat. It is stored in Redis as JSON, so fields may be added
// but never renamed, and a reader skips a kind that it does not know.

interface Common {
  readonly v: 1;
  /** 0 for the App itself. */
  readonly installation: number;
  /** How often it has failed, and how often a rate limit has put it off. */
  readonly failures?: number;
  readonly deferrals?: number;
}

export interface InRepository extends Common {
  readonly repository: Repository;
  readonly repositoryId: number;
}

/** A request for a fresh verdict on a commit that may have one already. */
export interface Ask {
  readonly id: string;
  readonly head: string;
}

/** A press of "Accept risk". */
export interface Click {
  readonly runId: number;
  readonly login: string;
}

export interface PullJob extends InRepository {
  readonly kind: 'pull';
  readonly pull: number;
  /** The head of the open pull request, according to the last event. */
  readonly head?: string;
  /** Commits that it has left, by a push or by closing. */
  readonly left?: readonly string[];
  readonly ask?: Ask;
  readonly clicks?: readonly Click[];
}

export interface GroupJob extends InRepository {
  readonly kind: 'group';
  readonly head: string;
  readonly baseBranch: string;
  readonly ask?: Ask;
}

/** Re-run was pressed. The event need not say for which pull request. */
export interface RerunJob extends InRepository {
  readonly kind: 'rerun';
  readonly ask: Ask;
}

export interface RepositorySweep extends InRepository {
  readonly kind: 'sweep-repository';
}

export interface WideSweep extends Common {
  readonly kind: 'sweep-app' | 'sweep-installation';
}

export type Job = PullJob | GroupJob | RerunJob | RepositorySweep | WideSweep;

export const SWEEP_APP: Job = { v: 1, kind: 'sweep-app', installation: 0 };

/** The part of a job that the jobs it leads to have in common. */
export function placeOf({ installation, repository, repositoryId }: InRepository): InRepository {
  return { v: 1, installation, repository, repositoryId };
}

/** Jobs in one lane run one at a time, and those that wait in it are merged. */
export function laneOf(job: Job): string {
  const parts = [
    job.kind,
    job.installation,
    'repositoryId' in job && job.repositoryId,
    job.kind === 'pull' && job.pull,
    job.kind === 'group' && job.head,
    job.kind === 'rerun' && job.ask.head,
  ];
  return parts.filter(Boolean).join('-');
}

/** One job that does the work of two from the same lane. */
export function merged(earlier: Job, later: Job): Job {
  if (earlier.kind === 'group' && later.kind === 'group') return { ...later, ask: later.ask ?? earlier.ask };
  if (earlier.kind !== 'pull' || later.kind !== 'pull') return later;
  return {
    ...later,
    ask: later.ask ?? earlier.ask,
    left: [...new Set([...(earlier.left ?? []), ...(later.left ?? [])])],
    clicks: [...(earlier.clicks ?? []), ...(later.clicks ?? [])],
  };
}
