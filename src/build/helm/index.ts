import type { Build, BuildGap, Manifest, OperatorInstall } from '../../model/build.ts';
import type { MapNode, Ref } from '../../model/node.ts';
import type { RaisedProblem } from '../../model/problem.ts';
import type { Workspace } from '../../workspace/workspace.ts';

export interface HelmOutput {
  readonly manifests: readonly Manifest[];
  readonly operators: readonly OperatorInstall[];
  readonly problems: readonly RaisedProblem[];
  readonly gaps: readonly BuildGap[];
}

export type FindManifest = (kind: string, name: string, namespace: string | undefined) => Manifest | undefined;

function notChecked(node: MapNode): HelmOutput {
  const gap = { file: node.origin.source.file, reason: 'Helm charts are not rendered' };
  return { manifests: [], operators: [], problems: [], gaps: [gap] };
}

export function renderFluxRelease(_workspace: Workspace, release: Manifest, _find: FindManifest): HelmOutput {
  return notChecked(release.node);
}

export function renderArgoSource(_workspace: Workspace, _application: Manifest, _source: Ref): HelmOutput | undefined {
  return undefined;
}

export function renderHelmCharts(_workspace: Workspace, kustomization: MapNode, _directory: string): HelmOutput {
  return notChecked(kustomization);
}

export function renderK3sChart(_workspace: Workspace, chart: Manifest): HelmOutput {
  return notChecked(chart.node);
}

export function findHelmBuilds(
  _workspace: Workspace,
  _files: readonly string[],
  _claimed: ReadonlySet<string>,
): Build[] {
  return [];
}

export function isChartFile(_workspace: Workspace, _path: string): boolean {
  return false;
}
