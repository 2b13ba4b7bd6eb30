import type { Manifest } from '../../../model/build.ts';
import { scalarNode } from '../../../model/node.ts';
import { isPlaceholder, UNKNOWN } from '../../../model/placeholder.ts';
import type { Ref } from '../../../model/ref.ts';
import { below, itemsIn, nodeOf, rootOf, textIn, valueIn } from '../../../model/ref.ts';
import { code } from '../../../model/wording.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { originOf } from '../../../yaml/resolve.ts';
import { wholeOf } from '../../../yaml/source.ts';
import { globBase, globMatcher } from '../../argocd/globs.ts';
import { kustomizationIn } from '../../kustomize/kustomization.ts';
import type { Output } from '../../output.ts';
import { baseName, fromRoot, within } from '../../paths.ts';
import { ValueLayers } from '../layers.ts';
import { OFFICIAL_CHART, OFFICIAL_GIT } from '../official/versions.ts';
import { isChart, type LocalChart, namespaceIn, pinIn, type RemoteChart } from '../release.ts';

function chartOf(workspace: Workspace, source: Ref): RemoteChart | LocalChart | undefined {
  const url = textIn(source, 'repoURL') ?? '';
  const version = pinIn(source, 'targetRevision');
  const name = textIn(source, 'chart') ?? (url.startsWith('oci://') ? url : undefined);
  if (name) return { name: baseName(name), version, repository: pinIn(source, 'repoURL') };
  if (OFFICIAL_GIT.test(url)) return { name: OFFICIAL_CHART, version };
  const path = textIn(source, 'path');
  const directory = path && fromRoot(path);
  if (!directory || !isChart(workspace, directory)) return undefined;
  // Options for another tool choose that tool. Without any, a kustomization wins over a chart.
  const isOtherTool =
    ['directory', 'kustomize'].some((tool) => valueIn(source, tool) !== undefined) ||
    kustomizationIn(workspace, directory) !== undefined;
  return isOtherTool && valueIn(source, 'helm') === undefined ? undefined : { directory };
}

/** Where a value file or file parameter starts from. Undefined if it lies within a chart that is not here. */
function locate(written: string, chart: RemoteChart | LocalChart): { directory: string; name: string } | undefined {
  const fromTop = /^(?:\$(?!ARGOCD_)[\w-]+)?\/(.+)/.exec(written)?.[1];
  if (fromTop && (written.startsWith('$') || 'directory' in chart)) return { directory: '.', name: fromTop };
  return 'directory' in chart || written.includes('://')
    ? { directory: 'directory' in chart ? chart.directory : '.', name: written }
    : undefined;
}

function addValueFiles(workspace: Workspace, layers: ValueLayers, helm: Ref, chart: RemoteChart | LocalChart): void {
  for (const at of itemsIn(helm, 'valueFiles')) {
    const written = textIn(at) ?? '';
    const place = locate(written, chart);
    const path = place && within(place.directory, place.name);
    // A downloaded chart holds only its own defaults.
    if (!place && (/^(?:\.\/)?values\.yaml$/.test(written) || valueIn(helm, 'ignoreMissingValueFiles'))) continue;
    if (!place)
      layers.addUnreadable(at, `Argo CD looks for the values file ${code(written)} within the downloaded chart`);
    else if (path && /[*?[]/.test(path) && !isPlaceholder(path)) {
      const matches = globMatcher(path, false);
      for (const file of workspace.filesUnder(globBase(path))) if (matches(file)) layers.addFile('.', file, at);
    } else if (
      written.startsWith('$') &&
      place.name.includes('/') &&
      !workspace.filesUnder(place.name.split('/')[0] ?? '').length
    ) {
      // Not even its first directory is here, so it is no slip of the pen.
      layers.addUnreadable(at, `the values file ${code(written)} seems to be in another repository`);
    } else if (!valueIn(helm, 'ignoreMissingValueFiles') || isPlaceholder(place.name) || workspace.has(path ?? '')) {
      layers.addFile(place.directory, place.name, at);
    }
  }
}

function addParameters(workspace: Workspace, layers: ValueLayers, helm: Ref, chart: RemoteChart | LocalChart): void {
  for (const parameter of itemsIn(helm, 'parameters')) {
    layers.setItem(parameter, '', valueIn(parameter, 'forceString') === true);
  }
  for (const parameter of itemsIn(helm, 'fileParameters')) {
    const key = originOf(below(parameter, 'name'));
    const place = locate(textIn(parameter, 'path') ?? '', chart);
    const source = place && workspace.source(within(place.directory, place.name) ?? '');
    const name = textIn(parameter, 'name') ?? '';
    const confidential = /password$|key$|dockerconfig/i.test(name);
    layers.set(
      name,
      source ? scalarNode(source.text, wholeOf({ ...source, confidential })) : scalarNode(UNKNOWN, key),
      key,
    );
  }
}

/** Renders one source of an Argo CD Application. Undefined if it is not a Helm chart. */
export function renderArgoSource(workspace: Workspace, application: Manifest, source: Ref): Output | undefined {
  const chart = chartOf(workspace, source);
  if (!chart) return undefined;
  const helm = below(source, 'helm');
  const layers = new ValueLayers(workspace);
  addValueFiles(workspace, layers, helm, chart);
  // Argo CD reads one of the two, and does not merge them.
  layers.add(nodeOf(helm, valueIn(helm, 'valuesObject') ? 'valuesObject' : 'values'));
  addParameters(workspace, layers, helm, chart);
  // A plugin, such as one that fetches secrets, runs Helm with arguments of its own.
  layers.partial ||= valueIn(source, 'plugin') !== undefined;
  return layers.render(chart, {
    at: below(source, ['chart', 'path'].find((field) => textIn(source, field)) ?? 'repoURL'),
    name: textIn(helm, 'releaseName') ?? application.name,
    namespace: namespaceIn(
      below(helm, 'namespace'),
      below(rootOf(application.node), 'spec', 'destination', 'namespace'),
    ),
    upgradesCrds: valueIn(helm, 'skipCrds') !== true,
  });
}
