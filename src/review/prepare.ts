import type { Policy } from '../model/policy.ts';
import { loadPolicy } from '../policy/load.ts';
import type { Revisions } from '../tree/checkout.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { Comparison } from './comparison.ts';
import { pair } from './pairing.ts';
import { survey } from './survey.ts';

export interface Target extends Revisions {
  /** A directory. Only what reads a file below it is reviewed. */
  readonly within?: string;
}

/** Builds both revisions under the policy of the base branch, since a pull request may not choose its own. */
export function prepare({ head, base, within }: Target): Comparison {
  const first = new Workspace(base?.tree ?? head);
  const policy: Policy = loadPolicy(base?.policy && base.policy !== base.tree ? new Workspace(base.policy) : first);
  const earlier = survey(first, policy);
  const workspace = base ? first.revise(head, base.changed) : first;
  const scope =
    within === undefined ? undefined : new Set([...first.filesUnder(within), ...workspace.filesUnder(within)]);
  if (!base) return { policy, head: earlier, scope };
  const later = survey(workspace, policy, earlier);
  return {
    policy,
    head: later,
    scope,
    base: { ...earlier, ...pair(earlier.installations, later.installations), changed: base.changed },
  };
}
