import type { Build } from '../model/build.ts';
import type { Installation } from '../model/installation.ts';
import { memoized } from '../model/memo.ts';
import type { Policy } from '../model/policy.ts';
import { lowerOf, type Problem, type RaisedProblem, type Severity } from '../model/problem.ts';
import type { Evaluation, Rule, Subject } from '../model/rule.ts';
import { InputError } from '../model/tree.ts';
import { RULES } from '../rules/index.ts';
import { followsRefusal, standingOf } from './certainty.ts';
import { problemKey } from './identity.ts';

/** A problem with its severity settled, for one installation or build. */
export interface Judgement {
  readonly rule: string;
  readonly severity: Severity;
  readonly problem: Problem;
  readonly key: string;
  /** Absent for a problem with the policy itself. */
  readonly owner?: Installation | Build;
}

function ruleOf(id: string, policy: Policy): Rule | undefined {
  const rule = policy.rules.get(id);
  // Taking a mistyped id for a rule that is switched off would pass in silence.
  if (!rule && !RULES.some((known) => known.id === id)) throw new Error(`No rule has the id ${id}`);
  return rule;
}

function severityOf(rule: Rule, problem: Problem, policy: Policy): Severity {
  return policy.severities.get(rule.id) ?? lowerOf(rule.severity, problem.severity ?? 'error');
}

function judgeProblem(rule: Rule | undefined, problem: Problem, owner: Installation, policy: Policy): Judgement[] {
  const standing = rule && standingOf(problem, owner);
  if (!rule || standing === 'void') return [];
  const severity = lowerOf(severityOf(rule, problem, policy), standing === 'doubtful' ? 'warning' : 'error');
  return [{ rule: rule.id, severity, problem, owner, key: problemKey(rule.id, problem, owner.resource.node) }];
}

/** A crash is thrown again under the rule's name. */
function problemsOf<Input>(
  rule: Rule,
  check: ((input: Input) => readonly Problem[]) | undefined,
  input: Input,
): readonly Problem[] {
  try {
    return check?.(input) ?? [];
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new Error(`The rule ${rule.id} crashed`, { cause });
  }
}

const checkingRules = memoized((rules: Policy['rules']) => [...rules.values()].filter(({ check }) => check));

export function judgeInstallation(subject: Subject, policy: Policy): Judgement[] {
  const { installation, admission, rendering } = subject;
  // It is listed as not checked.
  if (installation.operatorInstall?.commercial) return [];
  const judgements = admission.problems.flatMap((problem) =>
    judgeProblem(ruleOf(problem.rule, policy), problem, installation, policy),
  );
  const add = (rule: Rule | undefined, problem: Problem): void => {
    if (!followsRefusal(problem, subject)) judgements.push(...judgeProblem(rule, problem, installation, policy));
  };
  for (const problem of rendering?.problems ?? []) add(ruleOf(problem.rule, policy), problem);
  checkingRules(policy.rules).forEach((rule) => {
    const problems = problemsOf(rule, rule.check, subject);
    if (problems.length) for (const problem of problems) add(rule, problem);
  });
  return judgements;
}

export function judgeRemoval(before: Evaluation, policy: Policy): Judgement[] {
  return [...policy.rules.values()].flatMap((rule) =>
    problemsOf(rule, rule.checkRemoved, before).flatMap((problem) =>
      judgeProblem(rule, problem, before.installation, policy),
    ),
  );
}

/** Judges problems that belong to no installation. */
export function judgeRaised(problems: readonly RaisedProblem[], policy: Policy, owner?: Build): Judgement[] {
  return problems.flatMap((problem) => {
    const rule = ruleOf(problem.rule, policy);
    if (!rule) return [];
    const key = problemKey(rule.id, problem, undefined);
    return [{ rule: rule.id, severity: severityOf(rule, problem, policy), problem, owner, key }];
  });
}
