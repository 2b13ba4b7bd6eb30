import { generatedNode, type Node, partsOf, scalarNode, withNode } from '../model/node.ts';
import type { Ref } from '../model/ref.ts';
import type { RenderedObject } from '../model/rendering.ts';
import { type Value, type ValueMap, valueAt } from '../model/value.ts';
import { REDACTED } from '../model/wording.ts';
import { resolve } from '../yaml/resolve.ts';
import { wholeOf } from '../yaml/source.ts';
import { credentialsIn, isSecretKeyPublic } from './credentials.ts';
import { masked } from './mask.ts';

/** A node's value with its credentials replaced. */
export function redactedValue(root: Node): Value {
  const { whole, partial } = credentialsIn(root);
  const copy = (node: Node): Value => {
    if (whole.has(node)) return REDACTED;
    if (node.type === 'list') return node.items.map(copy);
    if (node.type === 'map')
      return Object.fromEntries([...node.entries].map(([key, entry]) => [key, copy(entry.node)]));
    const spans = partial.get(node);
    return spans ? masked(String(node.value), spans) : node.value;
  };
  return whole.size || partial.size ? copy(root) : root.value;
}

function holdsConfidential(node: Node): boolean {
  if (node.type === 'scalar') return node.origin.source.confidential === true;
  return partsOf(node).some(([, part]) => holdsConfidential(part));
}

function isCredential(ref: Ref): boolean {
  const [section, key] = ref.path;
  const inSecret = valueAt(ref.root.value, ['kind']) === 'Secret' && (section === 'data' || section === 'stringData');
  if (inSecret) return key !== undefined && !isSecretKeyPublic(key);
  const { node, missing } = resolve(ref);
  return !missing.length && holdsConfidential(node);
}

const NOWHERE = wholeOf({ file: '', text: '' });

/** A rendered object without credentials, its own or those that it was rendered from. */
export function redactedObject({ value, links }: RenderedObject): ValueMap {
  let node = generatedNode(value, NOWHERE);
  for (const { path, from } of links) {
    if (!isCredential(from) || valueAt(value, path) === undefined) continue;
    node = withNode(node, path, scalarNode(REDACTED, NOWHERE)) ?? node;
  }
  return redactedValue(node) as ValueMap;
}
