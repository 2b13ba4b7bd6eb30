import { holdsPlaceholder } from '../model/placeholder.ts';
import type { Problem } from '../model/problem.ts';
import type { Rule, Subject } from '../model/rule.ts';
import { code } from '../model/wording.ts';
import { redactedValue } from '../redact/values.ts';
import { configured } from '../rules/examples/parts.ts';
import { appliesTo, type DeclarativeRule } from './declarative.ts';

// The rules that guard the policy itself. No configuration can change their severity.

const withPolicy = (when: string): Record<string, string> => ({
  ...configured('policies: [.github/policies]'),
  '.github/policies/replicas.yaml': `id: two-web-pods
severity: warning
kinds: [AWX]
path: spec.web_replicas
when: ${when}
message: Run at least two web pods.
`,
});

export const invalidConfiguration: Rule = {
  id: 'invalid-configuration',
  severity: 'error',
  summary: 'The configuration, or a facts file that it names, cannot be used.',
  explanation:
    'An entry with a mistake is left out whole, and the rest still applies. Every pull request is blocked until one repairs it, because the review would otherwise be weaker than the team intends.',
  bad: [{ spec: '', files: configured('extend: production') }],
  good: [{ spec: '', files: configured('extends: recommended') }],
};

export const invalidPolicy: Rule = {
  id: 'invalid-policy',
  severity: 'error',
  summary: "One of the repository's own policies is not valid.",
  explanation:
    'A policy with a mistake in its form, its paths or its CEL cannot be applied. Every pull request is blocked until one repairs it.',
  bad: [{ spec: '', files: withPolicy('spec.web_replicas <') }],
  good: [{ spec: '', files: withPolicy('spec.?web_replicas.orValue(1) < 2') }],
};

function failuresOf(rule: DeclarativeRule, subject: Subject): Problem[] {
  const { resource, release } = subject.installation;
  const { failure } = rule.outcome(subject);
  const readsObjects = (): boolean => /\b(?:objects|containers)\b/.test(rule.definition.when ?? '');
  if (!subject.rendering && appliesTo(rule.definition, subject) && readsObjects()) {
    const message = `The policy ${code(rule.id)} reads the rendered objects, but ${resource.kind} is not rendered for operator ${release.version}. It saw none.`;
    return [{ at: { root: resource.node, path: ['kind'] }, message, severity: 'warning', variant: rule.id }];
  }
  if (!failure) return [];
  return [
    {
      at: { root: resource.node, path: ['kind'] },
      message: `The policy ${code(rule.id)} could not judge this resource: ${code(failure)}. Change the policy so that it handles this spec.`,
      severity: holdsPlaceholder(resource.node.value) || subject.admission.refused.length ? 'warning' : 'error',
      // Any edit makes it new, or an edit that the policy would refuse could pass as an existing failure.
      variant: `${rule.id} ${release.version} ${JSON.stringify(redactedValue(resource.node))}`,
    },
  ];
}

/** Reports for all of these policies, so that one whose own severity is low still fails loudly. */
export function policyFailed(policies: readonly DeclarativeRule[]): Rule {
  return {
    id: 'policy-failed',
    severity: 'error',
    summary: 'A policy could not be evaluated, or ran too long.',
    explanation:
      'An expression read a key that is absent, mixed types, or used up its steps. That is never taken for a pass. Guard optional fields with `has(spec.x)` or `spec.?x.orValue(default)`.',
    bad: [{ spec: '', files: withPolicy('spec.web_replicas < 2') }],
    good: [{ spec: '', files: withPolicy('spec.?web_replicas.orValue(1) < 2') }],
    check: (subject) =>
      policies
        .filter((rule) => !subject.rendering || rule.outcome(subject).failure)
        .flatMap((rule) => failuresOf(rule, subject)),
  };
}

export const GUARDS: readonly Rule[] = [invalidConfiguration, invalidPolicy, policyFailed([])];
