import type { Manifest } from '../model/build.ts';
import { type MapNode, nodeAt, type Origin, scalarNode } from '../model/node.ts';
import { operatorFor } from './kinds.ts';
import { rewritten } from './manifests.ts';
import { mapScalars, withField } from './nodes.ts';
import type { Output } from './output.ts';

/** Stands, as a placeholder, for content that the repository lacks. */
export const NOT_COMMITTED = '<not committed>';

/** Set on an object that may get more fields or keys from something that the repository does not show. */
const PARTIAL_ANNOTATION = 'awx-policy-bot/partial';

export function markedPartial(object: MapNode, origin: Origin): MapNode {
  return withField(object, ['metadata', 'annotations', PARTIAL_ANNOTATION], scalarNode('true', origin));
}

export function isPartial({ node }: Manifest): boolean {
  return nodeAt(node, ['metadata', 'annotations', PARTIAL_ANNOTATION]) !== undefined;
}

/** The same output, in which the custom resources may have more fields than they show. */
export function withPartialResources(output: Output): Output {
  const marked = (each: Manifest): Manifest =>
    operatorFor(each) ? rewritten(each, markedPartial(each.node, each.node.origin)) : each;
  return { ...output, manifests: output.manifests.map(marked) };
}

/** A Secret whose values a patch that is not committed may replace. That is what such patches are for. */
export function withUnknownValues(secret: MapNode): MapNode {
  return ['data', 'stringData'].reduce(
    (node, field) => {
      const values = nodeAt(node, [field]);
      return values
        ? withField(
            node,
            [field],
            mapScalars(values, ({ origin }) => scalarNode(NOT_COMMITTED, origin)),
          )
        : node;
    },
    markedPartial(secret, secret.origin),
  );
}
