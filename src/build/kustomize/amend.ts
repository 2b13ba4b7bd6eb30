import { generatedNode, listNode, type MapNode, type Node, type Origin } from '../../model/node.ts';
import { stringAt } from '../../model/value.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { withField } from '../nodes.ts';
import type { Output } from '../output.ts';
import { applyDocument, applyKustomization } from './gather.ts';
import { finish } from './index.ts';
import { Layer } from './layer.ts';

/** Kustomization fields as Flux or Argo CD would write them into the file before building it. */
export type Amendments = Readonly<Record<string, Node | undefined>>;

/** Lists are extended, where an image replaces its namesake. Any other field is overridden. */
function amended(document: MapNode, amendments: Amendments): MapNode {
  let result = document;
  for (const [field, added] of Object.entries(amendments)) {
    if (!added?.value) continue;
    const old = document.entries.get(field)?.node;
    let node = added;
    if (old?.type === 'list' && added.type === 'list') {
      const replaced = new Set(field === 'images' ? added.items.map((item) => stringAt(item.value, ['name'])) : []);
      node = listNode(
        [...old.items.filter((item) => !replaced.has(stringAt(item.value, ['name']))), ...added.items],
        old.origin,
      );
    }
    result = withField(result, [field], node);
  }
  return result;
}

/** Builds a kustomization with some fields changed. */
export function buildAmended(workspace: Workspace, file: string, amendments: Amendments): Output {
  const layer = new Layer(workspace);
  applyKustomization(layer, file, [], (document) => amended(document, amendments));
  return finish(layer);
}

/** Builds a kustomization that is in no file. It lists `resources`, and starts with the objects of `given`. */
export function buildGenerated(
  workspace: Workspace,
  {
    directory,
    origin,
    resources = [],
    given,
  }: { directory: string; origin: Origin; resources?: readonly string[]; given?: Output },
  amendments: Amendments,
): Output {
  const layer = new Layer(workspace);
  // Only the objects that bear on AWX or EDA are taken, so a patch may be for one that is not.
  layer.mayHold('anything');
  if (given) layer.add(given);
  applyDocument(layer, amended(generatedNode({ resources }, origin) as MapNode, amendments), directory, []);
  return finish(layer);
}
