import { CelError } from '../cel/index.ts';
import type { Change, Fix } from '../model/fix.ts';
import { removal, setTo } from '../model/fix.ts';
import { lazy } from '../model/lazy.ts';
import { memoized } from '../model/memo.ts';
import type { PolicyDefinition } from '../model/policy.ts';
import type { Problem } from '../model/problem.ts';
import type { Ref } from '../model/ref.ts';
import { inRange } from '../model/releases.ts';
import type { Rule, Subject } from '../model/rule.ts';
import { type Path, type ValueMap, valueAt } from '../model/value.ts';
import { REDACTED } from '../model/wording.ts';
import { releaseRef, upgradeFixes } from '../rules/facts/upgrade.ts';
import { bindingsAt } from './bindings.ts';
import { exampleOf, type Host } from './examples.ts';
import { Expressions } from './expressions.ts';
import { expandPath, parsePath, stemOf } from './paths.ts';

/** A policy either judges an installation, or says why it could not. */
export interface Outcome {
  readonly problems: readonly Problem[];
  readonly failure?: string;
}

export interface DeclarativeRule extends Rule {
  readonly definition: PolicyDefinition;
  outcome(subject: Subject): Outcome;
}

const NOTHING: Outcome = { problems: [] };
/** The path being judged, in a fix. */
export const THIS_PATH = '.';
/** The line that chooses the operator's release, which is not in the resource. */
export const RELEASE_PATH = 'release';

export function appliesTo(
  { kinds, releases, platforms }: PolicyDefinition,
  { installation, cluster }: Subject,
): boolean {
  return (
    kinds.includes(installation.resource.kind) &&
    (!releases || inRange(installation.release.version, releases)) &&
    (!platforms || platforms.includes(cluster.platform))
  );
}

function fixesOf(
  { fix }: PolicyDefinition,
  { installation }: Subject,
  at: Ref,
  bindings: ValueMap,
  expressions: Expressions,
): Fix[] {
  if (!fix) return [];
  const refsOf = (text: string): Ref[] =>
    text === THIS_PATH
      ? [at]
      : expandPath(parsePath(text) ?? [], at.root.value).map((path) => ({ root: at.root, path }));
  try {
    const changes: Change[] = [
      ...Object.entries(fix.set ?? {}).flatMap(([path, value = null]) =>
        refsOf(path).map((ref): Change => setTo(ref, expressions.value(value, bindings))),
      ),
      ...(fix.remove ?? []).flatMap(refsOf).map((ref): Change => removal(ref)),
      ...(fix.upgrade ? upgradeFixes(installation, fix.upgrade).flatMap((upgrade) => upgrade.changes) : []),
    ];
    // A value that was worked out from a masked credential would overwrite the real one.
    const isMasked = changes.some((change) => change.op === 'set' && JSON.stringify(change.value).includes(REDACTED));
    return changes.length && !isMasked ? [{ title: fix.title, changes }] : [];
  } catch (error) {
    if (error instanceof CelError) return [];
    throw error;
  }
}

/** Turns a valid definition into a rule. Nothing is compiled until an installation of its kind and release needs it. */
export function declarativeRule(definition: PolicyDefinition, host: Host): DeclarativeRule {
  const { id, severity, link, when, message, onlyIfSet } = definition;
  const expressions = new Expressions();
  const patterns = lazy(() => [definition.path].flat().map((text) => parsePath(text) ?? []));
  const stems = lazy(() => patterns().map(stemOf));
  // The fields that the condition reads. If one holds a placeholder, the conclusion is not certain.
  const fieldsRead = lazy(() =>
    Array.from(when?.matchAll(/(?<![\w.])spec\.\??(\w+)/g) ?? [], ([, field = '']) => field),
  );

  const judge = (subject: Subject, at: Ref): Problem[] => {
    const bindings = bindingsAt(subject, at.path);
    if (when && !expressions.holds(when, bindings)) return [];
    const restsOn = fieldsRead().map((field) => ({ root: at.root, path: ['spec', field] }));
    const fixes = (): Fix[] => fixesOf(definition, subject, at, bindings, expressions);
    // Without a condition, the field is at fault whatever its value.
    const blamed = at.path[0] === RELEASE_PATH ? releaseRef(subject.installation) : { ...at, key: !when };
    // Absent paths all land on one line, and must not merge there.
    const variant =
      valueAt(at.root.value, at.path) === undefined
        ? at.path.filter((step) => typeof step === 'string').join('.')
        : undefined;
    return [{ at: blamed, variant, restsOn, message: expressions.message(message, bindings), fixes }];
  };

  const mayBeSet = (resource: ValueMap): boolean => {
    for (const stem of stems()) if (valueAt(resource, stem) !== undefined) return true;
    return false;
  };

  const evaluate = memoized((subject: Subject): Outcome => {
    const root = subject.installation.resource.node;
    const isSet = (path: Path): boolean =>
      (valueAt(root.value, path) ?? '') !== '' &&
      (path[0] !== 'spec' || valueAt(subject.admission.spec, path.slice(1)) !== undefined);
    const paths = patterns().flatMap((pattern) => expandPath(pattern, root.value));
    const problems: Problem[] = [];
    for (const path of onlyIfSet ? paths.filter(isSet) : paths) {
      try {
        problems.push(...judge(subject, { root, path }));
      } catch (error) {
        if (!(error instanceof CelError)) throw error;
        return { problems, failure: error.message };
      }
    }
    return problems.length ? { problems } : NOTHING;
  });
  const outcome = (subject: Subject): Outcome => {
    // Most policies are about a field that the resource does not have, which is the quickest thing to tell.
    if (onlyIfSet && !mayBeSet(subject.installation.resource.node.value)) return NOTHING;
    return appliesTo(definition, subject) ? evaluate(subject) : NOTHING;
  };

  const summary = definition.summary ?? message.replace(/\s+/g, ' ').trim();
  return {
    id,
    severity,
    summary,
    explanation: definition.explanation ?? summary,
    link,
    get bad() {
      return (definition.fail ?? []).map((each) => exampleOf(each, definition, host));
    },
    get good() {
      return (definition.pass ?? []).map((each) => exampleOf(each, definition, host));
    },
    definition,
    outcome,
    check: (subject) => outcome(subject).problems,
  };
}
