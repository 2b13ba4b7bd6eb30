import type { Build } from '../model/build.ts';
import { fileOf } from '../model/ref.ts';
import { touches, type Workspace } from '../workspace/workspace.ts';
import { type BuildTree, flatten } from './delivery/index.ts';
import { growRoots } from './discovery/roots.ts';
import { ScanIndex } from './discovery/scan-index.ts';
import { withoutReadValues, withWrappedResources } from './embedded.ts';
import { operatorFor } from './kinds.ts';
import { withNamesakes } from './namesakes.ts';
import { namesUsedBy } from './neighbours.ts';
import { hintedBuilds } from './operator/hints.ts';

export interface BuildOptions {
  excludes(file: string): boolean;
  /** Files of builds that mattered at the merge base. They are built even if they now reach nothing of ours. */
  readonly also: ReadonlySet<string>;
}

/** Files that may define something which a resource uses. */
function neighboursOf(builds: readonly Build[], scanned: ScanIndex): string[] {
  const names = new Set<string>();
  for (const { manifests } of builds) {
    for (const manifest of manifests)
      if (operatorFor(manifest)) for (const name of namesUsedBy(manifest)) names.add(name);
  }
  if (!names.size) return [];
  return [...scanned.where((scan) => scan.affectsAll), ...[...names].flatMap((name) => scanned.defining(name))];
}

interface Interest {
  /** Files that hold something of ours. */
  readonly ours: ReadonlySet<string>;
  /** Those, and the files that lead to them. */
  readonly leading: ReadonlySet<string>;
  readonly neighbours: ReadonlySet<string>;
  /** Whether a file is a neighbour that also speaks of AWX or EDA, such as the admin Secret. */
  isMadeForOurs(file: string): boolean;
  readonly also: ReadonlySet<string>;
}

/** Whether a build would hold something of ours, but for a fault or a change. */
function hasLostOurs({ build, claims }: BuildTree, { ours, also, neighbours }: Interest): boolean {
  const isFaulty = build.problems.length > 0 || build.gaps.length > 0;
  return (
    (isFaulty && (touches(claims, ours) || build.gaps.some(({ file }) => ours.has(file)))) ||
    (also.has(build.file) && !touches(claims, neighbours))
  );
}

/** The builds of a tree that matter, each with only the faults that have to do with AWX or EDA. */
function worthReviewing(tree: BuildTree, interest: Interest): { builds: Build[]; ours: boolean } {
  const { claims, children } = tree;
  const build = withNamesakes(withWrappedResources(tree.build, interest.ours));
  const below = children.map((child) => worthReviewing(child, interest));
  const builds = below.flatMap((each) => each.builds);
  const deploysOurs = below.some((each) => each.ours);
  const holdsOurs = build.operators.some(({ commercial }) => !commercial) || build.manifests.some(operatorFor);
  if (holdsOurs || (!deploysOurs && hasLostOurs({ ...tree, build }, interest)))
    return { builds: [build, ...builds], ours: true };
  if (!deploysOurs && !touches(claims, interest.neighbours)) return { builds, ours: false };
  const concerns = (file: string): boolean => deploysOurs && interest.leading.has(file);
  const problems = build.problems.filter(({ at }) => concerns(fileOf(at)) || interest.isMadeForOurs(fileOf(at)));
  const gaps = build.gaps.filter(({ file }) => concerns(file));
  return { builds: [{ ...build, problems, gaps }, ...builds], ours: deploysOurs };
}

/** Everything in the tree that deploys AWX or EDA, with the builds that define what those use. */
export function findBuilds(workspace: Workspace, { excludes, also }: BuildOptions): Build[] {
  const scanned = new ScanIndex(workspace, excludes);
  const ours = new Set(scanned.where((scan) => scan.ours));
  const reach = scanned.leadingTo([...ours, ...scanned.templatesFedWithOurs()], also);
  let trees = growRoots(workspace, scanned, reach);

  // Which Secrets and other objects matter is known only once the resources are built.
  const first = trees.flatMap(flatten);
  const neighbours = new Set(
    neighboursOf(
      first.map(({ build }) => build),
      scanned,
    ),
  );
  const unread = new Set(neighbours);
  for (const { claims } of unread.size ? first : []) for (const file of claims) unread.delete(file);
  if (unread.size) trees = growRoots(workspace, scanned, scanned.leadingTo([...reach.files, ...unread], also));

  const isMadeForOurs = (file: string): boolean => neighbours.has(file) && scanned.scans.get(file)?.mentions === true;
  const interest = { ours, leading: reach.files, neighbours, isMadeForOurs, also };
  const builds = withoutReadValues(trees.flatMap((tree) => worthReviewing(tree, interest).builds));
  return [...builds, ...hintedBuilds(workspace, scanned, builds)];
}
