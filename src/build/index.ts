import type { Build } from '../model/build.ts';
import { touches, type Workspace } from '../workspace/workspace.ts';
import { type BuildTree, flatten } from './delivery/index.ts';
import { growRoots } from './discovery/roots.ts';
import { Survey } from './discovery/survey.ts';
import { operatorFor } from './kinds.ts';
import { namesUsedBy } from './neighbours.ts';
import { hintedBuilds } from './operator/hints.ts';

export interface BuildOptions {
  excludes(file: string): boolean;
  /** Files of builds that mattered at the merge base. They are built even if they now reach nothing of ours. */
  readonly also: ReadonlySet<string>;
}

/** Files that may define something which a resource uses. */
function neighboursOf(builds: readonly Build[], survey: Survey): string[] {
  const names = new Set<string>();
  for (const { manifests } of builds) {
    for (const manifest of manifests)
      if (operatorFor(manifest)) for (const name of namesUsedBy(manifest)) names.add(name);
  }
  if (!names.size) return [];
  return [...survey.where((scan) => scan.affectsAll), ...[...names].flatMap((name) => survey.defining(name))];
}

interface Interest {
  /** Files that hold something of ours. */
  readonly ours: ReadonlySet<string>;
  /** Those, and the files that lead to them. */
  readonly leading: ReadonlySet<string>;
  readonly neighbours: ReadonlySet<string>;
  readonly also: ReadonlySet<string>;
}

/** The builds of a tree that matter, each with only the faults that have to do with AWX or EDA. */
function worthReviewing({ build, children }: BuildTree, interest: Interest): { builds: Build[]; ours: boolean } {
  const below = children.map((child) => worthReviewing(child, interest));
  const builds = below.flatMap((each) => each.builds);
  const deploysOurs = below.some((each) => each.ours);
  const faulty = build.problems.length > 0 || build.gaps.length > 0;
  const holdsOurs = build.operators.some(({ commercial }) => !commercial) || build.manifests.some(operatorFor);
  const isNeighbour = touches(build.inputs, interest.neighbours);
  const lostOurs =
    !deploysOurs &&
    ((faulty && touches(build.inputs, interest.ours)) || (interest.also.has(build.file) && !isNeighbour));
  const ours = holdsOurs || lostOurs;
  if (!ours && !deploysOurs && !isNeighbour) return { builds, ours: false };
  if (!faulty) return { builds: [build, ...builds], ours: ours || deploysOurs };
  const concerns = (file: string): boolean => (ours || deploysOurs) && interest.leading.has(file);
  const problems = build.problems.filter(({ at }) => ours || concerns(at.root.origin.source.file));
  const gaps = build.gaps.filter((gap) => concerns(gap.file) || ours);
  return { builds: [{ ...build, problems, gaps }, ...builds], ours: ours || deploysOurs };
}

/** Everything in the tree that deploys AWX or EDA, with the builds that define what those use. */
export function findBuilds(workspace: Workspace, { excludes, also }: BuildOptions): Build[] {
  const survey = new Survey(workspace, excludes);
  const ours = new Set(survey.where((scan) => scan.ours));
  const reach = survey.leadingTo(ours, also);
  let trees = growRoots(workspace, survey, reach);

  // Which Secrets and other objects matter is known only once the resources are built.
  const first = trees.flatMap(flatten);
  const neighbours = new Set(
    neighboursOf(
      first.map(({ build }) => build),
      survey,
    ),
  );
  const unread = new Set(neighbours);
  for (const { claims } of unread.size ? first : []) for (const file of claims) unread.delete(file);
  if (unread.size) trees = growRoots(workspace, survey, survey.leadingTo([...reach.files, ...unread], also));

  const interest = { ours, leading: reach.files, neighbours, also };
  const builds = trees.flatMap((tree) => worthReviewing(tree, interest).builds);
  return [...builds, ...hintedBuilds(workspace, survey, builds)];
}
