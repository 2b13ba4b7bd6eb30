import { isDeepStrictEqual } from 'node:util';
import type { Installation } from '../model/installation.ts';
import { declaringFile, labelOf } from '../model/installation.ts';
import type { ReviewedInstallation } from '../model/review.ts';
import type { Evaluation } from '../model/rule.ts';
import { originOf } from '../yaml/resolve.ts';
import { locationOf } from '../yaml/source.ts';
import { describeImpact } from './impact.ts';
import { diffObjects } from './object-diff.ts';

function isSame(a: Installation, b: Installation): boolean {
  return a.release.version === b.release.version && isDeepStrictEqual(a.resource.node.value, b.resource.node.value);
}

/** An installation for the summary. With `change`, also what happens to it between the two revisions. */
export function describeInstallation(
  before: Evaluation | undefined,
  after: Evaluation | undefined,
  change?: { readonly wholeObjects?: boolean; readonly isRefused: boolean },
): ReviewedInstallation | undefined {
  const shown = after ?? before;
  if (!shown) return undefined;
  const { installation, rendering } = shown;
  const { resource, release } = installation;
  const description: ReviewedInstallation = {
    label: labelOf(installation),
    kind: resource.kind,
    name: resource.name,
    namespace: resource.namespace,
    file: declaringFile(installation),
    release: { ...release, at: release.at && locationOf(originOf(release.at)) },
    rendered: rendering !== undefined,
  };
  if (!change) return description;
  if (change.isRefused) {
    const impact = ['The API server refuses the resource, so nothing of it is applied.'];
    return { ...description, change: before ? 'changed' : 'added', impact, objects: [] };
  }
  // Beside a release that is not rendered, every object would look added or removed.
  const comparable = (!before || before.rendering) && (!after || after.rendering);
  const objects = comparable
    ? diffObjects(before?.rendering?.objects ?? [], after?.rendering?.objects ?? [], change.wholeObjects ?? false)
    : [];
  const unchanged = before && after && !objects.length && isSame(before.installation, after.installation);
  return {
    ...description,
    change: !before ? 'added' : !after ? 'removed' : unchanged ? 'unchanged' : 'changed',
    impact: describeImpact(before, after),
    objects,
  };
}
