import type { Policy } from '../model/policy.ts';
import type { Review } from '../model/review.ts';
import type { Example } from '../model/rule.ts';

export function runPolicyCases(
  _policy: Policy,
  _reviewExample: (example: Example) => Review,
): { rule: string; file: string; name: string; failure?: string }[] {
  throw new Error('Policy cases are not written yet');
}
