import { isScalar, parseDocument, stringify, visit } from 'yaml';
import type { Ref } from '../model/node.ts';
import { isMap, type Value } from '../model/value.ts';
import { isAlwaysString } from '../yaml/dialect.ts';
import { spellingOf } from '../yaml/resolve.ts';

const TEXT_MAP = /(?:annotations|labels|(?<!label_)selector)$/;
const OBJECT_LIST = /(?:tolerations|topology_spread_constraints|extra_env|extra_volumes|extra_volume_mounts)$/;

/** What the YAML in a string field describes, if the field holds YAML. */
export function embeddedShape(field: string): 'map' | 'list' | undefined {
  if (TEXT_MAP.test(field)) return 'map';
  return OBJECT_LIST.test(field) ? 'list' : undefined;
}

/** Keys within those lists whose values must be strings, whatever they look like. */
const TEXT_KEYS = new Set(['name', 'key', 'value', 'values', 'matchLabels', 'subPath', 'secretName', 'claimName']);

function inBlockStyle(text: string, shape: 'map' | 'list'): string | undefined {
  // The failsafe schema leaves each scalar as it is spelled.
  const document = parseDocument(text, { schema: 'failsafe' });
  let complete = document.errors.length === 0;
  visit(document, {
    Alias: () => {
      complete = false;
    },
    Collection: (_, collection) => {
      collection.flow = collection.items.length === 0;
    },
    Scalar: (role, scalar, ancestors) => {
      const underTextKey = ancestors.some(
        (each) => 'key' in each && isScalar(each.key) && TEXT_KEYS.has(`${each.key}`),
      );
      const isText = role !== 'key' && (shape === 'map' || underTextKey);
      if (isText && scalar.type === 'PLAIN' && !isAlwaysString(String(scalar.value))) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return complete ? document.toString({ lineWidth: 0 }) : undefined;
}

/** A map or a list as the YAML text that a string field wants, with its comments and its spelling. */
export function asYamlText(at: Ref, value: Value, shape: 'map' | 'list'): string {
  const spelling = spellingOf(at) ?? '';
  const spelled = parseDocument(spelling, { schema: 'failsafe' });
  const keysOf = (map: unknown): string => (isMap(map) ? Object.keys(map).sort().join() : '');
  // A map that patches have added to is not all in one place.
  const text = inBlockStyle(spelling, shape);
  if (text && keysOf(spelled.toJS()) === keysOf(value)) return text;
  return plainYamlText(value, shape);
}

export function plainYamlText(value: Value, shape: 'map' | 'list'): string {
  const text = stringify(value, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false });
  return inBlockStyle(text, shape) ?? text;
}
