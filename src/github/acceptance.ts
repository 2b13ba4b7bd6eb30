import type { Finding, Review } from '../model/review.ts';
import { code, counted } from '../model/wording.ts';
import type { Api, Repository } from './api.ts';
import type { Button, Run } from './check-runs.ts';
import { digest, marked, markerOf } from './marker.ts';
import type { Subject } from './standing.ts';
import { isRefusal } from './transport.ts';

// What was accepted is recorded in the text of check runs, which only the App can write and which a push leaves behind.

export const ACCEPT_BUTTON: Button = {
  label: 'Accept risk',
  description: 'Maintainers: pass despite these errors',
  identifier: 'accept-risk',
};

export interface Acceptance {
  readonly login: string;
  readonly at: string;
  /** See `riskOf`. */
  readonly risks: readonly string[];
}

/** As many as fit in a run's text. */
const MAX_RISKS = 3000;

/** A finding is accepted for one pull request and one base branch: a rename for staging is not one for production. */
export function riskOf({ pull, baseBranch }: Subject, { fingerprint }: Finding): string {
  return digest(pull, baseBranch, fingerprint);
}

export const canRecord = (accepted: readonly Acceptance[], blocking: readonly string[]): boolean =>
  accepted.reduce((count, { risks }) => count + risks.length, blocking.length) <= MAX_RISKS;

/** A run's text: what has been accepted on its commit, and what a click on its button would accept. */
export function recordOf(accepted: readonly Acceptance[], blocking: readonly string[] = [], text = ''): string {
  const entries = accepted.map(({ login, at, risks }) => [login, at, ...risks].join(' '));
  return marked({ accepted: entries, blocking: blocking.join(' ') || undefined }, text);
}

export function acceptancesIn(runs: readonly Run[]): Acceptance[] {
  const entries = new Set(runs.toReversed().flatMap(({ output }) => markerOf(output.text).getAll('accepted')));
  return Array.from(entries, (entry) => {
    const [login = '', at = '', ...risks] = entry.split(' ');
    return { login, at, risks };
  });
}

export const blockingIn = ({ output }: Run): string[] => markerOf(output.text).get('blocking')?.split(' ') ?? [];

export async function mayAccept(api: Api, repository: Repository, username: string): Promise<boolean> {
  try {
    const level = await api.rest((rest) => rest.repos.getCollaboratorPermissionLevel({ ...repository, username }));
    // `permission` reports a maintainer as "write", and `role_name` may be a custom role built on that one.
    return level.permission === 'admin' || level.role_name === 'maintain' || level.user?.permissions?.maintain === true;
  } catch (error) {
    if (isRefusal(error, 404)) return false;
    throw error;
  }
}

/** Lists as waived the errors that were accepted for one of the `pulls`, and says who accepted them. */
export function withAcceptances(review: Review, pulls: readonly Subject[], accepted: readonly Acceptance[]): Review {
  const byRisk = new Map(accepted.flatMap((each) => each.risks.map((risk) => [risk, each])));
  const excused = new Map<Finding, Acceptance>();
  for (const finding of byRisk.size ? review.findings : []) {
    const acceptance = pulls.map((pull) => byRisk.get(riskOf(pull, finding))).find(Boolean);
    if (acceptance && finding.severity === 'error') excused.set(finding, acceptance);
  }
  if (!excused.size) return review;
  const findings = review.findings.filter((finding) => !excused.has(finding));
  const notes = Array.from(new Set(excused.values()), (acceptance) => {
    const errors = counted([...excused.values()].filter((each) => each === acceptance).length, 'error');
    return `${code(acceptance.login)} accepted the risk of ${errors} at ${acceptance.at}. The next push voids this.`;
  });
  const waived = Array.from(excused, ([finding, { login }]) => ({
    ...finding,
    reason: `Risk accepted by ${login}. ${finding.message.replaceAll('`', '')}`,
  }));
  return {
    ...review,
    blocks: findings.some(({ severity }) => severity === 'error'),
    findings,
    waived: [...waived, ...review.waived],
    notes: [...notes, ...review.notes],
  };
}
