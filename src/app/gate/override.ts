import {
  ACCEPT_BUTTON,
  type Acceptance,
  acceptancesIn,
  blockingIn,
  mayAccept,
  recordOf,
  withAcceptances,
} from '../../github/acceptance.ts';
import { ACCEPT_HINT, type Verdict } from '../../github/check-result.ts';
import type { Run } from '../../github/check-runs.ts';
import { readPull } from '../../github/pulls.ts';
import { code } from '../../model/wording.ts';
import type { Click } from '../queue/job.ts';
import type { Assessment } from './assess.ts';
import type { Context } from './context.ts';

/** What these presses newly accept: the errors that the pressed run showed. One on an earlier head finds no run. */
export async function honour(context: Context, clicks: readonly Click[], runs: readonly Run[]): Promise<Acceptance[]> {
  const { api, repository, checks, log } = context;
  const granted: Acceptance[] = [];
  for (const { runId, login } of clicks) {
    const run = runs.find(({ id }) => id === runId);
    const accepted = new Set([...acceptancesIn(runs), ...granted].flatMap((each) => each.risks));
    const risks = (run ? blockingIn(run) : []).filter((risk) => !accepted.has(risk));
    if (!run || !risks.length) continue;
    if (await mayAccept(api, repository, login)) {
      granted.push({ login, at: new Date().toISOString().replace(/\.\d+/, ''), risks });
      log.info({ login, run: runId, errors: risks.length }, 'risk accepted');
    } else {
      const notice = `${code(login)} pressed the button but is no maintainer, so nothing changed.\n\n${ACCEPT_HINT}`;
      const text = recordOf(acceptancesIn([run]), blockingIn(run), notice);
      await checks.amend(run, { ...run.output, text }, [ACCEPT_BUTTON]);
      log.info({ login, run: runId }, 'risk not accepted');
    }
  }
  return granted;
}

/** What was accepted on the present head of a pull request. */
async function acceptedOn({ api, repository, checks }: Context, pull: number): Promise<Acceptance[]> {
  const { own } = await readPull(api, repository, pull);
  return acceptancesIn(await checks.list(own.head));
}

/** A merge group inherits what was accepted for its pull requests. */
export async function verdictOn(
  context: Context,
  assessment: Assessment,
  accepted: readonly Acceptance[],
): Promise<Verdict> {
  const { change, review: strict } = assessment;
  const queued = (strict.blocks && change.queued) || [];
  const inherited = await Promise.all(queued.map((pull) => acceptedOn(context, pull)));
  const pulls = [change, ...queued.map((pull) => ({ pull, baseBranch: change.baseBranch }))];
  const review = withAcceptances(strict, pulls, [...accepted, ...inherited.flat()]);
  return { subject: change, review, acceptedErrors: strict.findings.length - review.findings.length };
}
