import type { Node } from '../model/node.ts';
import type { Configuration, OwnPolicy, Policy, Waiver } from '../model/policy.ts';
import type { Problem, RaisedProblem, Severity } from '../model/problem.ts';
import type { Rule } from '../model/rule.ts';
import { mapAt } from '../model/value.ts';
import { code } from '../model/wording.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { builtInRules, packRules } from './built-in.ts';
import { loadClusters } from './clusters.ts';
import { readConfiguration, unknownRules, validPartOf } from './configuration.ts';
import { type DeclarativeRule, declarativeRule } from './declarative.ts';
import { globMatcher } from './globs.ts';
import { GUARDS, invalidConfiguration, invalidPolicy, policyFailed } from './guards.ts';
import { readOwnPolicies } from './own.ts';

function overriddenGuards(root: Node): Problem[] {
  return GUARDS.filter(({ id }) => id in mapAt(root.value, ['rules'])).map(({ id }) => ({
    at: { root, path: ['rules', id], key: true },
    message: `${code(id)} keeps a broken policy from passing, so its severity cannot be changed.`,
  }));
}

/** The pack's rules and the repository's own, less those that are off. Giving a severity to any other rule adds it. */
function activeRules(configuration: Configuration, own: readonly OwnPolicy[]): Map<string, Rule> {
  const { recommended, production } = packRules();
  const overrides = new Map(Object.entries(configuration.rules ?? {}));
  const rules = [
    ...recommended,
    ...production.filter(({ id }) => configuration.extends === 'production' || overrides.has(id)),
    ...own.map(({ definition }) => declarativeRule(definition, 'repository')),
  ].filter(({ id }) => overrides.get(id) !== 'off');
  const declarative = rules.filter((rule): rule is DeclarativeRule => 'definition' in rule);
  return new Map(
    [invalidConfiguration, invalidPolicy, ...rules, policyFailed(declarative)].map((rule) => [rule.id, rule]),
  );
}

function assemble(workspace: Workspace): Omit<Policy, 'inputs'> {
  const { root, problems: malformed } = readConfiguration(workspace);
  const builtIn = new Set(builtInRules().map(({ id }) => id));
  const own = readOwnPolicies(workspace, root, builtIn);
  const misnamed = root ? [...unknownRules(root, new Set([...builtIn, ...own.ids])), ...overriddenGuards(root)] : [];
  const configuration = validPartOf(root, [...malformed, ...misnamed]);
  const { clusters, clusterOf, problems: unusableFacts } = loadClusters(workspace, configuration.clusters ?? [], root);
  const raised = ({ id }: Rule, problems: readonly Problem[]): RaisedProblem[] =>
    problems.map((problem) => ({ ...problem, rule: id }));
  return {
    rules: activeRules(configuration, own.policies),
    severities: new Map(
      Object.entries(configuration.rules ?? {}).filter((entry): entry is [string, Severity] => entry[1] !== 'off'),
    ),
    waivers: (configuration.waivers ?? []).map(
      ({ paths, ...waiver }): Waiver => ({ ...waiver, covers: paths ? globMatcher(paths) : () => true }),
    ),
    operators: configuration.operators ?? {},
    excludes: globMatcher(configuration.exclude ?? []),
    clusterOf,
    configuration,
    own: own.policies,
    clusters,
    problems: [
      ...raised(invalidConfiguration, [...malformed, ...misnamed, ...own.unmatched, ...unusableFacts]),
      ...raised(invalidPolicy, own.problems),
    ],
  };
}

/** Reads a revision's configuration, policies and cluster facts. What is wrong with them is in `problems`. */
export function loadPolicy(workspace: Workspace): Policy {
  const { value, inputs } = workspace.remember('policy', () => assemble(workspace));
  return { ...value, inputs };
}
