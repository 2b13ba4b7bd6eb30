import type { Policy, PolicyDefinition } from '../model/policy.ts';
import type { Ref } from '../model/ref.ts';
import type { Review } from '../model/review.ts';
import type { Example } from '../model/rule.ts';
import { exampleOf } from './examples.ts';
import { GUARDS } from './guards.ts';

export interface CaseResult {
  readonly rule: string;
  readonly at: Ref;
  readonly name: string;
  /** Why the case did not come out as its policy says. */
  readonly failure?: string;
}

function failureOf({ id }: PolicyDefinition, expected: 'fail' | 'pass', review: Review): string | undefined {
  const findings = [...review.findings, ...review.existing];
  const broken = findings.find(({ rule }) => GUARDS.some((guard) => guard.id === rule));
  if (broken) return broken.message;
  const reported = findings.find(({ rule }) => rule === id);
  if (expected === 'pass') return reported && `The policy reported: ${reported.message}`;
  if (reported) return undefined;
  const other = findings.find(({ severity }) => severity === 'error');
  return `The policy reported nothing.${other ? ` The case has another fault, which may hide it: ${other.message}` : ''}`;
}

/** Runs each case of the repository's own policies as a repository of its own. */
export function runPolicyCases(policy: Policy, reviewExample: (example: Example) => Review): CaseResult[] {
  return policy.own.flatMap(({ node, definition }) =>
    (['fail', 'pass'] as const).flatMap((expected) =>
      (definition[expected] ?? []).map((each, index) => ({
        rule: definition.id,
        at: { root: node, path: [expected, index] },
        name: each.name ?? `${expected} case ${index + 1}`,
        failure: failureOf(definition, expected, reviewExample(exampleOf(each, definition, 'repository'))),
      })),
    ),
  );
}
