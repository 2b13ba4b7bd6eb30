import { digestOf } from '../../model/digest.ts';
import { nodeAt, scalarNode } from '../../model/node.ts';
import { isMap, type Value, valueAt } from '../../model/value.ts';
import { rewritten } from '../manifests.ts';
import { withField } from '../nodes.ts';
import { type Resource, remembering } from './layer.ts';

/** As Go writes JSON: keys in order, and characters that matter in HTML escaped. */
function goJson(value: Value | undefined): string {
  if (isMap(value)) {
    const keys = Object.keys(value)
      .filter((key) => value[key] !== undefined)
      .sort();
    return `{${keys.map((key) => `${goJson(key)}:${goJson(value[key])}`).join(',')}}`;
  }
  return JSON.stringify(value).replace(
    /[<>&\u2028\u2029]/g,
    (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Kustomize avoids vowels and the digits that look like them, so that a hash spells no word. */
const HASH_LETTERS: Readonly<Record<string, string>> = { 0: 'g', 1: 'h', 3: 'k', a: 'm', e: 't' };

export function withNameHash(resource: Resource): Resource {
  const name = nodeAt(resource.node, ['metadata', 'name']);
  if (!resource.needsHash || !name) return resource;
  const field = (key: string): Value | undefined => valueAt(resource.node.value, [key]);
  const rest =
    resource.kind === 'Secret'
      ? { type: field('type') ?? '', stringData: field('stringData') }
      : { binaryData: field('binaryData') };
  const content = goJson({ kind: resource.kind, name: '', data: field('data') ?? '', ...rest });
  const digest = digestOf('sha256', content).slice(0, 10);
  const hashed = scalarNode(
    `${resource.name}-${digest.replace(/[013ae]/g, (each) => HASH_LETTERS[each] ?? each)}`,
    name.origin,
  );
  return rewritten(remembering(resource), withField(resource.node, ['metadata', 'name'], hashed));
}

/** What `withNameHash` adds to a name. */
export const NAME_HASH = /-[2456789bcdfghkmt]{10}$/;
