import type { Policy } from '../model/policy.ts';
import { RULES } from '../rules/index.ts';
import type { Workspace } from '../workspace/workspace.ts';

export function loadPolicy(_workspace: Workspace): Policy {
  return {
    rules: new Map(RULES.map((rule) => [rule.id, rule])),
    severities: new Map(),
    waivers: [],
    operators: {},
    excludes: () => false,
    clusterOf: () => ({ platform: 'kubernetes', addons: [] }),
    inputs: new Set(),
    problems: [],
  };
}
