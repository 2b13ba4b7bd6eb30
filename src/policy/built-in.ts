import type { Rule } from '../model/rule.ts';
import { RULES } from '../rules/index.ts';

export function builtInRules(): readonly Rule[] {
  return RULES;
}
