import { isDeepStrictEqual } from 'node:util';
import { isCollection, isScalar, parse, parseDocument, visit } from 'yaml';
import type { Ref } from '../model/ref.ts';
import { isList, isMap, type Value } from '../model/value.ts';
import { isAlwaysString, resolvePlain } from '../yaml/dialect.ts';
import { formatBlock } from '../yaml/format.ts';
import { resolve, spellingOf } from '../yaml/resolve.ts';

/** What a pasted text must be. `env` is a list of variables, for which a map has one evident meaning. */
export type Shape = 'map' | 'list' | 'env';

const TEXT_MAP = /(?:annotations|service_labels|(?<!label_)selector)$/;
const OBJECT_LIST = /(?:tolerations|topology_spread_constraints|extra_volumes|extra_volume_mounts)$/;

/** What the YAML in a string field describes, if the field holds YAML. */
export function embeddedShape(field: string): Shape | undefined {
  if (TEXT_MAP.test(field)) return 'map';
  if (field.endsWith('extra_env')) return 'env';
  return OBJECT_LIST.test(field) ? 'list' : undefined;
}

/** A scalar as the text that its author typed: `24.10`, not `24.1`. */
export function spelledText(at: Ref, value: Value = resolve(at).node.value): string {
  if (typeof value === 'string' || value === null) return value ?? '';
  const spelled = spellingOf(at) ?? '';
  const isOwn = resolvePlain(spelled, 'ansible') === value || resolvePlain(spelled, 'kubectl') === value;
  return isOwn ? spelled : String(value);
}

/** Keys within those lists whose values must be strings, whatever they look like. */
const TEXT_KEYS = new Set(['name', 'key', 'value', 'values', 'matchLabels', 'subPath', 'secretName', 'claimName']);

/** The same YAML without brackets, and with quotes around each value that must be text and would not be. */
export function inBlockStyle(text: string, shape: Shape): string | undefined {
  // The failsafe schema leaves each scalar as it is spelled.
  const document = parseDocument(text, { schema: 'failsafe' });
  let complete = document.errors.length === 0 && isCollection(document.contents);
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

/** A value's keys and nesting, without its scalars. */
function outline(value: unknown): unknown {
  if (isList(value)) return value.map(outline);
  return isMap(value) && new Map(Object.entries(value).map(([key, item]) => [key, outline(item)]));
}

/** A map or a list as the YAML text that a string field wants, with its comments and its spelling. */
export function asYamlText(at: Ref, value: Value, shape: Shape): string {
  const text = inBlockStyle(spellingOf(at) ?? '', shape);
  // A value that a tool generated, or that patches added to, is not all spelled in one place.
  const isWhole =
    text !== undefined &&
    isDeepStrictEqual(outline(parse(text, { schema: 'failsafe', logLevel: 'error' })), outline(value));
  return isWhole ? text : plainYamlText(value, shape);
}

export function plainYamlText(value: Value, shape: Shape): string {
  const text = formatBlock(value);
  return inBlockStyle(text, shape) ?? text;
}
