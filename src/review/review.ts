import type { Gap } from '../model/problem.ts';
import type { Review } from '../model/review.ts';
import { withoutUserInfo } from '../model/wording.ts';
import { loadPolicy } from '../policy/load.ts';
import { describeLoosening } from '../policy/loosening.ts';
import { touches } from '../workspace/workspace.ts';
import { type Cause, causesOf } from './causes.ts';
import { type Comparison, compareBuilds, compareInstallations, type Listeners, type Outcome } from './comparison.ts';
import { findingsOf } from './findings.ts';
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

/** The one pipeline behind the CLI and the App. */
export function review(input: ReviewInput): Review {
  const comparison = prepare(input);
  const ofPolicy = reviewPolicy(comparison);
  const ofInstallations = compareInstallations(comparison, input);
  const outcomes = [...ofInstallations, ...compareBuilds(comparison)];

  const introduced = new Set([...ofPolicy.judgements, ...outcomes.flatMap((outcome) => outcome.introduced)]);
  const judgements = [...introduced, ...outcomes.flatMap((outcome) => outcome.existing)];
  const present = causesOf(judgements);
  const waivers = new Waivers(comparison.policy, input.now);
  const reasons = present.map((cause) => (cause.lead.owner ? waivers.reasonFor(cause) : undefined));
  // An old error that now breaks one more installation is news. Old advice that now applies to one more is not.
  const isNew = (cause: Cause): boolean =>
    waivers.hasLapsedFor(cause) ||
    (cause.lead.severity === 'error'
      ? cause.judgements.some((each) => introduced.has(each) && each.severity === 'error')
      : cause.judgements.every((each) => introduced.has(each)));
  const standing = present.map((cause, index) =>
    reasons[index] !== undefined ? 'waived' : isNew(cause) ? 'new' : 'existing',
  );

  const fixable = present.filter(({ lead }, index) => standing[index] === 'new' && lead.problem.fixes);
  const tried = fixable.filter(({ lead }) => lead.severity === 'error' || !input.fixesForErrorsOnly);
  const proved = proveFixes(tried, new Trial(comparison, judgements));
  const all = findingsOf(present, { proved, workspace: comparison.head.workspace });
  const findings = all.filter((_, index) => standing[index] === 'new');
  const remaining = new Set(all.map(({ fingerprint }) => fingerprint));
  const installations = ofInstallations.map(({ description }) => description);
  return {
    blocks: findings.some(({ severity }) => severity === 'error'),
    findings,
    existing: all.filter((_, index) => standing[index] === 'existing'),
    fixed: findingsOf(causesOf(outcomes.flatMap((outcome) => outcome.fixed))).filter(
      ({ fingerprint }) => !remaining.has(fingerprint),
    ),
    waived: all.flatMap((finding, index) =>
      reasons[index] === undefined ? [] : [{ ...finding, reason: reasons[index] }],
    ),
    installations,
    notChecked: gapsOf(outcomes),
    notes: [...ofPolicy.notes, ...waivers.notes(), ...(tried.length < fixable.length ? [UNTRIED_NOTE] : [])],
  };
}
