import { type MapNode, nodeAt, type Origin, scalarNode } from '../../model/node.ts';
import { mapScalars, withField } from '../nodes.ts';

/** Stands, as a placeholder, for content that the repository lacks. */
export const NOT_COMMITTED = '<not committed>';

/** Set on a Secret or ConfigMap that may get more keys from a file that is not committed. */
export const PARTIAL_ANNOTATION = 'awx-policy-bot/partial';

export function markedPartial(object: MapNode, origin: Origin): MapNode {
  return withField(object, ['metadata', 'annotations', PARTIAL_ANNOTATION], scalarNode('true', origin));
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
