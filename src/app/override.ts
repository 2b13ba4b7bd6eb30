import {
  ACCEPT_BUTTON,
  type Acceptance,
  acceptancesIn,
  blockingIn,
  mayAccept,
  recordOf,
  withAcceptances,
} from '../github/acceptance.ts';
import { ACCEPT_HINT, type Verdict } from '../github/check-result.ts';
import type { Run } from '../github/check-runs.ts';
import { readPull } from '../github/pulls.ts';
import { code } from '../model/wording.ts';
import type { Context } from './context.ts';
import type { Click } from './job.ts';
import type { Judgement } from './judge.ts';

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

/** A merge group inherits what was accepted on the present heads of its pull requests. */
export async function verdictOn(
  { api, repository, checks }: Context,
  { change, review }: Judgement,
  accepted: readonly Acceptance[],
): Promise<Verdict> {
  if (!change.queued || !review.blocks) return { subject: change, review: withAcceptances(review, [change], accepted) };
  const inherited = await Promise.all(
    change.queued.map(async (pull) =>
      acceptancesIn(await checks.list((await readPull(api, repository, pull)).own.head)),
    ),
  );
  const pulls = change.queued.map((pull) => ({ pull, baseBranch: change.baseBranch }));
  return { subject: change, review: withAcceptances(review, pulls, inherited.flat()) };
}
