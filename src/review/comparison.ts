import type { Build } from '../model/build.ts';
import { filesLeadingTo, stopsBuild } from '../model/build.ts';
import type { Installation } from '../model/installation.ts';
import { declaringFile } from '../model/installation.ts';
import type { Policy } from '../model/policy.ts';
import { type Gap, type RaisedProblem, SEVERITY_RANK } from '../model/problem.ts';
import type { ReviewedInstallation } from '../model/review.ts';
import type { Evaluation, Subject } from '../model/rule.ts';
import { touches } from '../workspace/workspace.ts';
import { allowForAssumedRelease } from './assumed-release.ts';
import { isFromAdmission } from './certainty.ts';
import { describeInstallation } from './describe.ts';
import { evaluate } from './evaluate.ts';
import { type Judgement, judgeInstallation, judgeRaised, judgeRemoval } from './judge.ts';
import type { Pairing } from './pairing.ts';
import type { Survey } from './survey.ts';

export interface Comparison {
  readonly policy: Policy;
  readonly head: Survey;
  readonly base?: Survey & Pairing & { readonly changed: ReadonlySet<string> };
  /** When set, only what reads one of these files is reviewed. */
  readonly scope?: ReadonlySet<string>;
}

/** Judgements sorted by whether the merge base has them too. */
export interface Outcome {
  readonly gaps: readonly Gap[];
  readonly introduced: readonly Judgement[];
  readonly existing: readonly Judgement[];
  readonly fixed: readonly Judgement[];
}

/** Those of `later` that `earlier` lacks, or has only in a milder form. */
export function worseThan(earlier: readonly Judgement[], later: readonly Judgement[]): Judgement[] {
  const ranks = new Map<string, number>();
  for (const { key, severity } of earlier) ranks.set(key, Math.max(ranks.get(key) ?? 0, SEVERITY_RANK[severity]));
  return later.filter(({ key, severity }) => (ranks.get(key) ?? -1) < SEVERITY_RANK[severity]);
}

function outcomeOf(earlier: readonly Judgement[], later: readonly Judgement[], gaps: readonly Gap[]): Outcome {
  if (!earlier.length) return { gaps, introduced: later, existing: [], fixed: [] };
  const introduced = new Set(worseThan(earlier, later));
  const remaining = new Set(later.map(({ key }) => key));
  return {
    gaps,
    introduced: [...introduced],
    existing: later.filter((judgement) => !introduced.has(judgement)),
    fixed: earlier.filter(({ key }) => !remaining.has(key)),
  };
}

type Reader = Pick<Build, 'inputs'>;

function isReviewed({ base, scope }: Comparison, later: Reader | undefined, earlier: Reader | undefined): boolean {
  const reads = (files: ReadonlySet<string>): boolean =>
    [later, earlier].some((each) => each && touches(each.inputs, files));
  return (!scope || reads(scope)) && (!base || !later || !earlier || reads(base.changed));
}

function judged(subject: Subject, policy: Policy): readonly Judgement[] {
  return allowForAssumedRelease(judgeInstallation(subject, policy), subject, policy);
}

const failsToBuild = ({ gaps, problems }: Build): boolean =>
  gaps.some((gap) => gap.failsAt) || problems.some(stopsBuild);

/** Missing from the head, yet not deleted: the file that declares it no longer builds or is no longer understood. */
function isOnlyHidden(earlier: Installation, { builds }: Survey): boolean {
  const [file, route] = [declaringFile(earlier), filesLeadingTo(earlier.build)];
  return builds.some(
    (build) => (route.includes(build.file) && failsToBuild(build)) || build.gaps.some((gap) => gap.file === file),
  );
}

function gapsOf(installation: Installation): Gap[] {
  const reason = "it belongs to the commercial platform's operator, whose schemas are not known";
  return installation.operatorInstall?.commercial ? [{ file: declaringFile(installation), reason }] : [];
}

export interface InstallationOutcome extends Outcome {
  readonly description: ReviewedInstallation;
}

export interface Listeners {
  /** Include the whole text of added and removed objects in their diffs. */
  readonly wholeObjects?: boolean;
  readonly onProgress?: (done: number, total: number) => void;
}

/** Renderings are let go as soon as each pair is judged, so memory does not grow with the estate. */
export function compareInstallations(comparison: Comparison, options: Listeners): InstallationOutcome[] {
  const { policy, head, base } = comparison;
  const pairs = [
    ...head.installations.map((later) => ({ later, earlier: base?.earlierOf.get(later) })),
    ...(base?.removed ?? [])
      .filter((each) => !isOnlyHidden(each, head))
      .map((earlier) => ({ later: undefined, earlier })),
  ].filter(({ later, earlier }) => isReviewed(comparison, later, earlier));
  return pairs.flatMap(({ later, earlier }, index) => {
    options.onProgress?.(index, pairs.length);
    const [after, before] = [later, earlier].map((each): Evaluation | undefined => each && evaluate(each, policy));
    const then = before && base ? judged({ ...before, estate: base }, policy) : [];
    const now = after ? judged({ ...after, before, estate: head }, policy) : before ? judgeRemoval(before, policy) : [];
    const isRefused = now.some(
      ({ severity, problem }) => severity === 'error' && after && isFromAdmission(problem, after),
    );
    const description = describeInstallation(before, after, base && { ...options, isRefused });
    return description ? [{ ...outcomeOf(then, now, later ? gapsOf(later) : []), description }] : [];
  });
}

/** A build that stops is only listed as not checked, unless it worked at the merge base. */
function breakage(later: Build, earlier: Build | undefined): RaisedProblem[] {
  if (!earlier || failsToBuild(earlier)) return [];
  return later.gaps.flatMap(({ failsAt, reason }) =>
    failsAt
      ? [
          {
            rule: 'broken-build',
            at: failsAt,
            message: `This built at the merge base and no longer does: ${reason}. Nothing in it can be applied. Correct this line.`,
          },
        ]
      : [],
  );
}

export function compareBuilds(comparison: Comparison): Outcome[] {
  const { policy, head, base } = comparison;
  const earlierBuilds = new Map(base?.builds.map((build) => [build.id, build]));
  return head.builds.flatMap((build) => {
    const earlier = earlierBuilds.get(build.id);
    if (!isReviewed(comparison, build, earlier)) return [];
    const now = judgeRaised([...build.problems, ...breakage(build, earlier)], policy, build);
    return [outcomeOf(judgeRaised(earlier?.problems ?? [], policy, earlier), now, build.gaps)];
  });
}
