import type { Build } from '../../model/build.ts';
import { stringAt } from '../../model/value.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { findHelmBuilds, isChartFile } from '../helm/index.ts';
import { finish, layerOf } from '../kustomize/index.ts';
import { isKustomizationFile } from '../kustomize/kustomization.ts';
import { withVendoredOperators } from '../operator/detect.ts';
import type { Output } from '../output.ts';
import { buildLooseFile } from '../plain/index.ts';
import type { Survey } from './survey.ts';

/** A build with the builds that its Flux and Argo CD objects give rise to. */
export interface BuildTree {
  readonly build: Build;
  readonly children: readonly BuildTree[];
}

export function flatten({ build, children }: BuildTree): Build[] {
  return [build, ...children.flatMap(flatten)];
}

function buildKustomization(workspace: Workspace, file: string): Output {
  const output = finish(layerOf(workspace, file));
  const isComponent = stringAt(workspace.yaml(file, 'kustomize')?.documents[0]?.value, ['kind']) === 'Component';
  // A component that nothing uses lacks the objects that it would change.
  return isComponent ? { ...output, gaps: output.gaps.filter((gap) => !gap.failsAt) } : output;
}

function buildRoot(workspace: Workspace, file: string): Build {
  const tool = isKustomizationFile(file) ? 'kustomize' : 'plain';
  return workspace.remember(`root:${file}`, (): Build => {
    const { value, inputs } = workspace.track(() =>
      withVendoredOperators(tool === 'plain' ? buildLooseFile(workspace, file) : buildKustomization(workspace, file)),
    );
    return { ...value, id: file, file, tool, inputs };
  }).value;
}

/** The trees that nothing else includes. Whichever is added later and includes an earlier one replaces it. */
class Forest {
  readonly claimed = new Set<string>();
  readonly trees = new Map<string, BuildTree>();

  add(tree: BuildTree): void {
    for (const { inputs } of flatten(tree)) {
      for (const input of inputs) {
        this.claimed.add(input);
        this.trees.delete(input);
      }
    }
    this.trees.set(tree.build.file, tree);
  }
}

/** Builds those of `files` that no other includes. `expand` follows a build's delivery objects. */
export function growRoots(
  workspace: Workspace,
  survey: Survey,
  files: ReadonlySet<string>,
  expand: (build: Build) => BuildTree,
): BuildTree[] {
  const forest = new Forest();
  const grow = (candidates: readonly string[]): void => {
    // Likely roots go first, so that a base is seldom finished only to be replaced.
    const rank = (file: string): number => Number(survey.mayBeIncluded(file)) * 2 + Number(!isKustomizationFile(file));
    const ranked = candidates.map((file) => ({ file, rank: rank(file) })).sort((a, b) => a.rank - b.rank);
    for (const { file } of ranked) {
      if (!forest.claimed.has(file) && !isChartFile(workspace, file)) forest.add(expand(buildRoot(workspace, file)));
    }
  };
  const sorted = [...files].filter((file) => survey.scans.has(file)).sort();
  const leads = (file: string): boolean => isKustomizationFile(file) || survey.scans.get(file)?.delivers === true;
  grow(sorted.filter(leads));
  const forHelm = new Set([...sorted, ...survey.where((scan) => scan.mentions)]);
  for (const build of findHelmBuilds(workspace, [...forHelm], forest.claimed)) {
    if (!forest.claimed.has(build.file)) forest.add(expand(withVendoredOperators(build)));
  }
  grow(sorted.filter((file) => !leads(file)));
  return [...forest.trees.values()];
}
