import { type Manifest, manifestOf } from '../model/build.ts';
import { type MapNode, type Node, nodeAt } from '../model/node.ts';
import { stringAt } from '../model/value.ts';
import { isClusterScoped } from './kinds.ts';
import { withField } from './nodes.ts';

/** The documents of a file, with each `List` replaced by its items. */
export function objectsIn(documents: readonly Node[]): Node[] {
  return documents.flatMap((document) => {
    const items = stringAt(document.value, ['kind'])?.endsWith('List') ? nodeAt(document, ['items']) : undefined;
    return items?.type === 'list' ? objectsIn(items.items) : items ? [] : [document];
  });
}

export function isObject(node: Node): node is MapNode {
  return stringAt(node.value, ['kind']) !== undefined;
}

/** The same object with new content. */
export function rewritten<T extends Manifest>(manifest: T, node: MapNode): T {
  return node === manifest.node ? manifest : { ...manifest, ...manifestOf(node) };
}

/** Applies the namespace that an object gets when it names none. */
export function withDefaultNamespace<T extends Manifest>(manifest: T, namespace: Node | undefined): T {
  if (manifest.namespace || !namespace?.value || isClusterScoped(manifest)) return manifest;
  return rewritten(manifest, withField(manifest.node, ['metadata', 'namespace'], namespace));
}
