import { admit } from '../catalogue/index.ts';
import type { Installation } from '../model/installation.ts';
import type { Policy } from '../model/policy.ts';
import type { Evaluation } from '../model/rule.ts';
import { render } from '../operators/index.ts';

/** What the API server and then the operator would make of an installation. */
export function evaluate(installation: Installation, policy: Policy): Evaluation {
  const cluster = policy.clusterOf(installation);
  const admission = admit(installation);
  const rendering = installation.operatorInstall?.commercial ? undefined : render(installation, admission, cluster);
  return { installation, cluster, admission, rendering };
}
