import { findBuilds } from '../build/index.ts';
import { findInstallations } from '../install/index.ts';
import { filesLeadingTo } from '../model/build.ts';
import type { Policy } from '../model/policy.ts';
import type { Estate } from '../model/rule.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** What one revision deploys, and the workspace that it was read from. */
export interface Survey extends Estate {
  readonly workspace: Workspace;
}

/** The builds that held something of ours in `earlier` are built again, even if a mistake now hides it. */
export function survey(workspace: Workspace, policy: Policy, earlier?: Estate): Survey {
  const ours = [
    ...(earlier?.installations.map(({ build }) => build) ?? []),
    ...(earlier?.builds.filter(({ operators }) => operators.length) ?? []),
  ];
  const also = new Set(ours.flatMap(filesLeadingTo));
  const builds = findBuilds(workspace, { excludes: policy.excludes, also });
  return { workspace, builds, installations: findInstallations(builds, policy.operators) };
}
