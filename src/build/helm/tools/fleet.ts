import type { Ref } from '../../../model/ref.ts';
import { below, itemsIn, nodeOf, rootOf, textIn, valueIn } from '../../../model/ref.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { combine, NOTHING, type Output } from '../../output.ts';
import { baseName, directoryOf, within } from '../../paths.ts';
import { syntaxFaults } from '../../syntax.ts';
import { ValueLayers } from '../layers.ts';
import { OFFICIAL_CHART } from '../official/versions.ts';
import { isChart, namespaceIn, pinIn } from '../release.ts';

export function isFleetFile(path: string): boolean {
  return /^fleet\.ya?ml$/.test(baseName(path));
}

/** `options` are the file's own and then a target's, of which the later count. */
function renderTarget(workspace: Workspace, here: string, options: readonly [Ref, ...Ref[]]): Output {
  const last = (...path: string[]): Ref =>
    below(options.findLast((each) => valueIn(each, ...path)) ?? options[0], ...path);
  const at = last('helm', 'chart');
  const written = textIn(at);
  if (!written) return NOTHING;
  const layers = new ValueLayers(workspace);
  for (const each of options) {
    layers.add(nodeOf(each, 'helm', 'values'));
    for (const file of itemsIn(each, 'helm', 'valuesFiles')) layers.addFile(here, textIn(file) ?? '', file);
    for (const stored of itemsIn(each, 'helm', 'valuesFrom'))
      layers.addUnreadable(stored, 'the Helm values in `valuesFrom` are in the target cluster');
  }
  const directory = within(here, written);
  const chart =
    directory && isChart(workspace, directory)
      ? { directory }
      : { name: baseName(written), version: pinIn(last('helm', 'version')), repository: pinIn(last('helm', 'repo')) };
  return layers.render(chart, {
    at,
    name: textIn(last('helm', 'releaseName')) ?? baseName(here),
    namespace: namespaceIn(last('namespace'), last('defaultNamespace')),
    upgradesCrds: false,
  });
}

/** Renders the chart of a Rancher Fleet bundle, once for each target that changes it. */
export function renderFleetBundle(workspace: Workspace, file: string): Output {
  const parsed = workspace.yaml(file, 'kubectl');
  const document = parsed?.documents[0];
  if (!document) return parsed?.source.text.includes(OFFICIAL_CHART) ? syntaxFaults(parsed, 'kubectl') : NOTHING;
  const root = rootOf(document);
  const targets = itemsIn(root, 'targetCustomizations').filter((target) => valueIn(target, 'helm'));
  const options = targets.length ? targets.map((target) => [root, target] as const) : [[root] as const];
  return combine(options.map((each) => renderTarget(workspace, directoryOf(file), each)));
}
