import type { Problem } from '../../model/problem.ts';
import type { Ref } from '../../model/ref.ts';
import type { Evaluation, Rule, Subject } from '../../model/rule.ts';
import { startsWith } from '../../model/value.ts';
import { classNotFound } from '../cluster/class-not-found.ts';
import { objectProblems } from '../objects/violations.ts';
import { PYTHON_RULES } from '../python/index.ts';
import { claimCannotBind } from '../storage/claim-cannot-bind.ts';
import { databaseSecretInvalid } from '../storage/database-secret-invalid.ts';

// The rules about changes take the merge base for what is running. A base that could not deploy does not show that.

function wasNeverApplied({ installation: { release }, admission }: Evaluation): boolean {
  const wasRefused = admission.refused.length > 0 && admission.problems.some(({ severity }) => !severity);
  // EDA's first operator stops at once on a resource of any later release.
  return wasRefused || (release.version === '0.0.1' && release.crdVersion !== '0.0.1');
}

/** The values that kept a claim, a database or the application from ever working. */
function faultyValues(base: Subject): Ref[] {
  const found = [claimCannotBind, classNotFound, databaseSecretInvalid, ...PYTHON_RULES].flatMap(
    (rule) => rule.check?.(base) ?? [],
  );
  return [...objectProblems(base, 'refused'), ...found].flatMap(({ at, restsOn = [] }) => [at, ...restsOn]);
}

const stopsOnBug = ({ rendering }: Evaluation): boolean =>
  rendering?.problems.some(({ rule, severity = 'error' }) => rule === 'operator-bug' && severity === 'error') ?? false;

function isRepair({ at }: Problem, subject: Subject, before: Evaluation): boolean {
  if (wasNeverApplied(before)) return true;
  if (at === subject.installation.release.at) return stopsOnBug(before) && !stopsOnBug(subject);
  return faultyValues({ ...before, estate: subject.estate }).some(({ path }) => startsWith(at.path, path));
}

/** Why the merge base may not show what is running, if there is such a reason. */
function doubtAbout(problem: Problem, subject: Subject, before: Evaluation): string | undefined {
  const [was, is] = [before.installation.build, subject.installation.build];
  if (was.file !== is.file && is.tool === 'kustomize' && was.tool === 'kustomize' && is.inputs.has(was.file)) {
    return 'this new overlay may go to another cluster than its base did';
  }
  return isRepair(problem, subject, before)
    ? 'the earlier version has a fault of its own, and may never have run'
    : undefined;
}

/** Keeps a rule from blocking a repair or a new site. */
export function doubtingTheBase(rule: Rule): Rule {
  const { check } = rule;
  if (!check) return rule;
  return {
    ...rule,
    check(subject) {
      const { before } = subject;
      if (!before || rule.severity !== 'error') return check(subject);
      return check(subject).map((problem) => {
        const doubt = problem.severity !== 'warning' && doubtAbout(problem, subject, before);
        if (!doubt) return problem;
        return { ...problem, severity: 'warning', message: `${problem.message} This is a warning because ${doubt}.` };
      });
    },
  };
}
