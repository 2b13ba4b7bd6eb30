import type { Policy } from '../model/policy.ts';

export function describeLoosening(_before: Policy, _after: Policy): string[] {
  return [];
}
