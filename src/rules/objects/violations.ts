import { skippingTwins } from '../../kubernetes/twins.ts';
import { validateObject } from '../../kubernetes/validate.ts';
import type { Outcome, Violation } from '../../kubernetes/violation.ts';
import type { Cluster } from '../../model/cluster.ts';
import { append } from '../../model/groups.ts';
import { memoized } from '../../model/memo.ts';
import type { Problem } from '../../model/problem.ts';
import { inRange } from '../../model/releases.ts';
import type { Rendering } from '../../model/rendering.ts';
import type { Evaluation } from '../../model/rule.ts';
import { type Path, valueAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { fixesFor, type Occurrence } from './fixes.ts';
import { type Blame, blame, placeOf, secretNameAt, writtenSource } from './trace.ts';
import { describeObjects } from './wording.ts';

type Traced = Occurrence & Blame;

const CONSEQUENCES: Readonly<Record<Outcome, string>> = {
  refused: 'The API server refuses it and the rollout stops.',
  unknown: 'The API server drops the field without a word, so it has no effect.',
  altered: 'The API server accepts that without a word.',
  stalls: 'The API server accepts it, but the pods cannot start.',
};
const GRAVITY: readonly Outcome[] = ['refused', 'stalls', 'unknown', 'altered'];
/** Rules under which a renderer explains a failure better than the objects can. */
const EXPLAINING = ['operator-bug', 'missing-companion', 'pasted-yaml'];

const validate = skippingTwins(validateObject);

/** The key as the user wrote it, if the operator sends another. */
function rewrittenKey({ violation, at }: Traced): string | undefined {
  const written = String(at.path.at(-1));
  return violation.key && written !== violation.path.at(-1) ? written : undefined;
}

function holdsOn({ versions }: Violation, { kubernetes }: Cluster): boolean {
  return !versions || !kubernetes || inRange(kubernetes.replace(/^v/, ''), versions);
}

function isReported(traced: Traced, rendering: Rendering): boolean {
  const { violation, at, tie } = traced;
  // What the operator itself misspells or doubles is no mistake of the user's.
  if (violation.outcome === 'unknown' || violation.outcome === 'altered')
    return tie === 'written' && !rewrittenKey(traced);
  // Renderers take a named Secret to exist. The operator would not find this one, and so never hand it to a pod.
  const isHandedOn = violation.path.some((step) => step === 'volumes' || step === 'secretKeyRef');
  if (isHandedOn && secretNameAt(at) === 'impossible') return false;
  return !rendering.problems.some(
    (problem) =>
      EXPLAINING.includes(problem.rule) &&
      (problem.severity ?? 'error') === 'error' &&
      (tie === 'nearby' || (problem.at.root === at.root && placeOf(problem.at) === placeOf(at))),
  );
}

/** Worst first. A certain failure goes before one that depends on the version, and a longer excess before a shorter. */
function byGravity({ violation: a }: Traced, { violation: b }: Traced): number {
  return (
    GRAVITY.indexOf(a.outcome) - GRAVITY.indexOf(b.outcome) ||
    Number(!!a.versions) - Number(!!b.versions) ||
    (b.excess ?? 0) - (a.excess ?? 0)
  );
}

function opening(lead: Traced, objects: string, { installation }: Evaluation): string {
  const operator = `Operator ${installation.release.version}`;
  const key = rewrittenKey(lead);
  if (lead.tie === 'name') return `${operator} builds other names from this one and puts them into ${objects}`;
  if (lead.tie === 'nearby') return `With this, operator ${installation.release.version} creates ${objects}`;
  if (key) return `${operator} rewrites the key ${code(key)} to ${code(lead.violation.path.at(-1))} for ${objects}`;
  return `${operator} puts this into ${objects}`;
}

function adviceFor({ violation, tie }: Traced, { installation }: Evaluation): string | undefined {
  const { excess, advice } = violation;
  if (tie !== 'name') return advice;
  const { length } = installation.resource.name;
  return excess && excess < length ? `Use a name of at most ${length - excess} characters` : 'Choose another name';
}

function problemOf(lead: Traced, group: readonly Traced[], evaluation: Evaluation): Problem {
  const { violation, object, at, tie } = lead;
  const { outcome, versions, reason, related = [] } = violation;
  const alike = group.filter((each) => each.violation.outcome === outcome);
  const fixes = tie === 'written' && !rewrittenKey(lead) ? fixesFor(alike) : [];
  const advice = fixes[0]?.title ?? adviceFor(lead, evaluation);
  const isOperators = (path: Path): boolean =>
    valueAt(object.value, path) !== undefined && !writtenSource(object, path);
  const sentences = [
    `${opening(lead, describeObjects(alike.map((each) => each.object)), evaluation)}, where ${reason}.`,
    tie === 'written' &&
      !violation.key &&
      related.length > 0 &&
      [violation.path, ...related].some(isOperators) &&
      'One of the two comes from the operator.',
    versions ? `Before Kubernetes ${versions.before}, t${CONSEQUENCES[outcome].slice(1)}` : CONSEQUENCES[outcome],
    advice && `${advice}.`,
  ];
  return {
    message: sentences.filter(Boolean).join(' '),
    at: violation.key && tie === 'written' ? { ...at, key: true } : at,
    ...(versions && !evaluation.cluster.kubernetes && { severity: 'warning' }),
    restsOn: violation.key ? [] : related.flatMap((path) => writtenSource(object, path) ?? []),
    fixes: () => fixes,
  };
}

const judge = memoized((evaluation: Evaluation): ReadonlyMap<Outcome, readonly Problem[]> => {
  const { rendering } = evaluation;
  if (!rendering) return new Map();
  const groups = new Map<string, Traced[]>();
  for (const object of rendering.objects) {
    for (const violation of validate(object.value)) {
      if (!holdsOn(violation, evaluation.cluster)) continue;
      const traced = { violation, object, ...blame(violation, object, evaluation.installation.resource) };
      if (!isReported(traced, rendering)) continue;
      // Keys that the operator rewrites within one map are one cause.
      const path = rewrittenKey(traced) ? traced.at.path.slice(0, -1) : traced.at.path;
      append(groups, placeOf({ ...traced.at, path }), traced);
    }
  }
  const problems = new Map<Outcome, Problem[]>();
  for (const group of groups.values()) {
    const [lead] = group.sort(byGravity);
    if (lead) append(problems, lead.violation.outcome, problemOf(lead, group, evaluation));
  }
  return problems;
});

/** The mistakes behind what the API server would find in the rendered objects. Several rules share one validation. */
export function objectProblems(evaluation: Evaluation, outcome: Outcome): readonly Problem[] {
  return judge(evaluation).get(outcome) ?? [];
}
