import type { Rule } from '../model/rule.ts';

export function explainRule(rule: Rule): string {
  return rule.explanation;
}
