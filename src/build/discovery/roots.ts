import type { Build } from '../../model/build.ts';
import { append } from '../../model/groups.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type BuildTree, Expansion, flatten } from '../delivery/index.ts';
import { Lookup } from '../delivery/lookup.ts';
import { findHelmBuilds, isChartFile } from '../helm/index.ts';
import { finish, layerOf } from '../kustomize/index.ts';
import { isComponent, isKustomizationFile } from '../kustomize/kustomization.ts';
import { withVendoredOperators } from '../operator/detect.ts';
import type { Output } from '../output.ts';
import { buildLooseFile } from '../plain/index.ts';
import type { Reach, ScanIndex } from './scan-index.ts';

function buildKustomization(workspace: Workspace, file: string): Output {
  const output = finish(layerOf(workspace, file));
  // A component that nothing uses lacks the objects that it would change.
  return isComponent(workspace, file) ? { ...output, gaps: output.gaps.filter((gap) => !gap.failsAt) } : output;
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
  /** A chart has a tree for each of its values files. */
  private readonly byFile = new Map<string, BuildTree[]>();

  add(tree: BuildTree): void {
    for (const { claims } of flatten(tree)) {
      for (const file of claims) {
        this.claimed.add(file);
        if (file !== tree.build.file) this.byFile.delete(file);
      }
    }
    append(this.byFile, tree.build.file, tree);
  }

  /** Whether a file was taken by a tree that starts elsewhere. */
  includes(file: string): boolean {
    return this.claimed.has(file) && !this.byFile.has(file);
  }

  trees(): BuildTree[] {
    return [...this.byFile.values()].flat();
  }
}

/** Builds the files within reach that no other includes, and all that their delivery objects lead to. */
export function growRoots(workspace: Workspace, scanned: ScanIndex, reach: Reach): BuildTree[] {
  const forest = new Forest();
  const lookup = new Lookup(workspace, scanned);
  const plant = (build: Build): void => forest.add(new Expansion(workspace, reach, lookup).fromRoot(build));
  const grow = (candidates: readonly string[]): void => {
    // Likely roots go first, so that a base is seldom finished only to be replaced.
    const rank = (file: string): number => Number(scanned.mayBeIncluded(file)) * 2 + Number(!isKustomizationFile(file));
    const ranked = candidates.map((file) => ({ file, rank: rank(file) })).sort((a, b) => a.rank - b.rank);
    for (const { file } of ranked) {
      if (forest.claimed.has(file) || isChartFile(workspace, file)) continue;
      plant(buildRoot(workspace, file));
    }
  };
  const sorted = [...reach.files].filter((file) => scanned.scans.has(file)).sort();
  const leads = (file: string): boolean => isKustomizationFile(file) || scanned.scans.get(file)?.delivers === true;
  grow(sorted.filter(leads));
  const forHelm = new Set([...sorted, ...scanned.where((scan) => scan.mentions)]);
  for (const build of findHelmBuilds(workspace, [...forHelm], forest.claimed)) {
    if (!forest.includes(build.file)) plant(withVendoredOperators(build));
  }
  grow(sorted.filter((file) => !leads(file)));
  return forest.trees();
}
