import { setTo } from '../../../model/fix.ts';
import type { MapNode } from '../../../model/node.ts';
import type { RaisedProblem } from '../../../model/problem.ts';
import type { Ref } from '../../../model/ref.ts';
import { below, fileOf, itemsIn, nodeOf, rootOf, textIn, valueIn } from '../../../model/ref.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { MENTION } from '../../mentions.ts';
import { combine, NOTHING, notChecked, type Output } from '../../output.ts';
import { within } from '../../paths.ts';
import { ValueLayers } from '../layers.ts';
import { isChart, type LocalChart, namespaceIn, pinIn, type RemoteChart } from '../release.ts';
import { mergeValues, withoutNulls } from '../values.ts';

/** Kustomize uses a chart that it finds in `chartHome`, and downloads only one that is not there. */
function chartOf(
  workspace: Workspace,
  entry: Ref,
  chartHome: string | undefined,
): RemoteChart | LocalChart | undefined {
  const name = textIn(entry, 'name') ?? '';
  const [version, repository] = [pinIn(entry, 'version'), pinIn(entry, 'repo')];
  // With both, what lies there is a download that was committed, and is taken to be unchanged.
  if (version && repository) {
    const download = chartHome && within(chartHome, `${name}-${version.text}/${name}/Chart.yaml`);
    return download && workspace.has(download) ? { name, version } : { name, version, repository };
  }
  const directory = chartHome && within(chartHome, name);
  if (directory && isChart(workspace, directory)) return { directory };
  return repository && { name, repository };
}

function layersOf(workspace: Workspace, entry: Ref, directory: string): ValueLayers {
  const layers = new ValueLayers(workspace);
  const inline = nodeOf(entry, 'valuesInline');
  const mode = textIn(entry, 'valuesMerge') ?? 'override';
  const file = textIn(entry, 'valuesFile');
  const hasInline = inline?.type === 'map' && inline.entries.size > 0;
  if (file && !(hasInline && mode === 'replace')) {
    // To merge the two, kustomize reads the file itself.
    layers.addFile(directory, file, below(entry, 'valuesFile'), hasInline ? 'kustomize' : 'kubectl');
  }
  if (hasInline) {
    const merged = mode === 'merge' ? mergeValues(inline, layers.values) : mergeValues(layers.values, inline);
    layers.values = merged && mode !== 'replace' ? withoutNulls(merged) : merged;
  }
  for (const at of itemsIn(entry, 'additionalValuesFiles')) layers.addFile(directory, textIn(at) ?? '', at);
  return layers;
}

function missingCrds(entry: Ref): RaisedProblem {
  const changes = [setTo(below(entry, 'includeCRDs'), true)];
  return {
    rule: 'helm-crds-left-out',
    at: below(entry, 'name'),
    message:
      "Kustomize leaves out a chart's CRDs unless `includeCRDs` is on. Without them the operator does not start " +
      'and no AWX resource can be applied. Set `includeCRDs: true`, unless they are installed some other way.',
    fixes: () => [{ title: 'Include the CRDs', changes }],
  };
}

/** Renders the `helmCharts` of a kustomization. */
export function renderHelmCharts(workspace: Workspace, kustomization: MapNode, directory: string): Output {
  const root = rootOf(kustomization);
  const chartHome = within(directory, textIn(root, 'helmGlobals', 'chartHome') ?? 'charts');
  const listsCrds = itemsIn(root, 'resources').some((resource) => /crd/i.test(textIn(resource) ?? ''));
  const outputs = itemsIn(root, 'helmCharts').map((entry) => {
    const at = below(entry, 'name');
    const chart = chartOf(workspace, entry, chartHome);
    if (!chart) {
      const isOurs = MENTION.test(textIn(at) ?? '');
      return isOurs
        ? notChecked(fileOf(at), 'a chart in `helmCharts` has no `repo` and is not in the repository')
        : NOTHING;
    }
    const includesCrds = valueIn(entry, 'includeCRDs');
    const output = layersOf(workspace, entry, directory).render(chart, {
      at,
      name: textIn(entry, 'releaseName') ?? 'release-name',
      namespace: namespaceIn(below(entry, 'namespace'), below(root, 'namespace')),
      upgradesCrds: includesCrds === true || listsCrds,
      dialect: 'kustomize',
    });
    const forgetsCrds = output.operators.length > 0 && includesCrds === undefined && !listsCrds;
    return forgetsCrds ? { ...output, problems: [...output.problems, missingCrds(entry)] } : output;
  });
  return combine(outputs);
}
