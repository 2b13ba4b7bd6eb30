import type { Manifest } from '../../../model/build.ts';
import { below, itemsIn, nodeOf, rootOf, textIn } from '../../../model/ref.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { Output } from '../../output.ts';
import { baseName } from '../../paths.ts';
import { ValueLayers } from '../layers.ts';
import { archivedChart, namespaceIn, pinIn } from '../release.ts';
import { settingNode } from '../values.ts';

/** Renders a HelmChart of the controller that k3s and RKE2 include. */
export function renderK3sChart(workspace: Workspace, chart: Manifest): Output {
  const root = rootOf(chart.node);
  const spec = below(root, 'spec');
  const at = below(spec, 'chart');
  const layers = new ValueLayers(workspace);
  layers.add(nodeOf(spec, 'valuesContent'));
  layers.add(nodeOf(spec, 'values'));
  for (const secret of itemsIn(spec, 'valuesSecrets'))
    layers.addUnreadable(secret, 'the Helm values in `valuesSecrets` are not read');
  const settings = nodeOf(spec, 'set');
  for (const [name, { key, node }] of settings?.type === 'map' ? settings.entries : []) {
    const isText = typeof node.value === 'string' && !/^(?:true|false|null)$/i.test(node.value);
    layers.set(name, settingNode(String(node.value), node.origin, isText), key);
  }
  const name = baseName(textIn(at) ?? '');
  return layers.render(
    archivedChart(name, at) ?? { name, version: pinIn(spec, 'version'), repository: pinIn(spec, 'repo') },
    {
      at,
      name: chart.name,
      namespace: namespaceIn(below(spec, 'targetNamespace'), below(root, 'metadata', 'namespace')),
      upgradesCrds: false,
    },
  );
}
