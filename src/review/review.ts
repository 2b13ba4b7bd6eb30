import type { Gap } from '../model/problem.ts';
import type { Finding, Review } from '../model/review.ts';
import { withoutUserInfo } from '../model/wording.ts';
import { loadPolicy } from '../policy/load.ts';
import { describeLoosening } from '../policy/loosening.ts';
import { touches } from '../workspace/workspace.ts';
import { type Cause, causesOf } from './causes.ts';
import { type Comparison, compareBuilds, compareInstallations, type Listeners, type Outcome } from './comparison.ts';
import { findingMaker } from './findings.ts';
import { type Judgement, judgeRaised } from './judge.ts';
import { prepare, type Target } from './prepare.ts';
import { proveFixes } from './proof.ts';
import { Trial } from './trial.ts';
import { Waivers } from './waivers.ts';

export interface ReviewInput extends Target, Listeners {
  readonly now: Date;
  /** Each proof is a rebuild, so a quick look at a whole estate may leave out those for findings that do not block. */
  readonly fixesForErrorsOnly?: boolean;
}

/** An invalid policy blocks every change, except one that edits it: that is judged by the policy it would leave. */
function reviewPolicy({ policy, head, base }: Comparison): { judgements: Judgement[]; notes: string[] } {
  const proposed = base && loadPolicy(head.workspace);
  if (!base || !proposed || !touches(new Set([...policy.inputs, ...proposed.inputs]), base.changed)) {
    return { judgements: judgeRaised(policy.problems, policy), notes: [] };
  }
  return { judgements: judgeRaised(proposed.problems, policy), notes: describeLoosening(policy, proposed) };
}

function gapsOf(outcomes: readonly Outcome[]): Gap[] {
  const gaps = outcomes
    .flatMap((outcome) => outcome.gaps)
    .map(({ file, reason }) => ({ file, reason: withoutUserInfo(reason) }));
  return [...new Map(gaps.map((gap) => [`${gap.file}\0${gap.reason}`, gap])).values()];
}

const UNTRIED_NOTE = 'Fixes were worked out for errors only. `--fix` and `--base` work out the others too.';

/** A cause that the head has, and what it means for the change. */
interface Verdict {
  readonly cause: Cause;
  readonly standing: 'new' | 'existing' | 'waived';
  /** Why it is waived. */
  readonly reason?: string;
}

function verdictOn(cause: Cause, introduced: ReadonlySet<Judgement>, waivers: Waivers): Verdict {
  const { lead, judgements } = cause;
  const reason = lead.owner && waivers.reasonFor(cause);
  if (reason !== undefined) return { cause, standing: 'waived', reason };
  // An old error that now breaks one more installation is news. Old advice that now applies to one more is not.
  const isNew =
    lead.severity === 'error'
      ? judgements.some((each) => introduced.has(each) && each.severity === 'error')
      : judgements.every((each) => introduced.has(each));
  return { cause, standing: isNew || waivers.hasLapsedFor(cause) ? 'new' : 'existing' };
}

/** The one pipeline behind the CLI and the App. */
export function review(input: ReviewInput): Review {
  const comparison = prepare(input);
  const ofPolicy = reviewPolicy(comparison);
  const ofInstallations = compareInstallations(comparison, input);
  const outcomes = [...ofInstallations, ...compareBuilds(comparison)];

  const introduced = new Set([...ofPolicy.judgements, ...outcomes.flatMap((outcome) => outcome.introduced)]);
  const judgements = [...introduced, ...outcomes.flatMap((outcome) => outcome.existing)];
  const waivers = new Waivers(comparison.policy, input.now);
  const verdicts = causesOf(judgements).map((cause) => verdictOn(cause, introduced, waivers));

  const fixable = verdicts.flatMap(({ cause, standing }) =>
    standing === 'new' && cause.lead.problem.fixes ? [cause] : [],
  );
  const tried = fixable.filter(({ lead }) => lead.severity === 'error' || !input.fixesForErrorsOnly);
  const proved = proveFixes(tried, new Trial(comparison, judgements));

  const findingOf = findingMaker({ proved, workspace: comparison.head.workspace });
  const present = verdicts.map((verdict) => ({ ...verdict, finding: findingOf(verdict.cause) }));
  const standingAs = (wanted: Verdict['standing']): Finding[] =>
    present.filter(({ standing }) => standing === wanted).map(({ finding }) => finding);
  const findings = standingAs('new');
  const remaining = new Set(present.map(({ finding }) => finding.fingerprint));
  const gone = causesOf(outcomes.flatMap((outcome) => outcome.fixed)).map(findingMaker());
  return {
    blocks: findings.some(({ severity }) => severity === 'error'),
    findings,
    existing: standingAs('existing'),
    fixed: gone.filter(({ fingerprint }) => !remaining.has(fingerprint)),
    waived: present.flatMap(({ finding, reason }) => (reason === undefined ? [] : [{ ...finding, reason }])),
    installations: ofInstallations.map(({ description }) => description),
    notChecked: gapsOf(outcomes),
    notes: [...ofPolicy.notes, ...waivers.notes(), ...(tried.length < fixable.length ? [UNTRIED_NOTE] : [])],
  };
}
