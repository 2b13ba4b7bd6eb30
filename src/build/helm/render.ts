import type { Workspace } from '../../workspace/workspace.ts';
import { withDefaultNamespace } from '../manifests.ts';
import type { Output } from '../output.ts';
import { renderLocalChart } from './local/render.ts';
import type { HelmRelease, LocalChart, RemoteChart } from './release.ts';
import { renderRemoteChart } from './remote.ts';

/** Undefined for a chart that has nothing to do with AWX or EDA. */
export function renderRelease(
  workspace: Workspace,
  chart: RemoteChart | LocalChart,
  release: HelmRelease,
): Output | undefined {
  const output = 'directory' in chart ? renderLocalChart(workspace, chart, release) : renderRemoteChart(chart, release);
  return (
    output && { ...output, manifests: output.manifests.map((each) => withDefaultNamespace(each, release.namespace)) }
  );
}
