import type { Evaluation } from '../model/rule.ts';

export function describeImpact(_before: Evaluation | undefined, _after: Evaluation | undefined): string[] {
  return [];
}
