// Works out the one value that a refused value evidently stands for.

import { isDeepStrictEqual } from 'node:util';
import { repairBoolean, repairEnum, repairInteger, repairPairs, repairQuantity } from '../kubernetes/repairs.ts';
import type { Ref } from '../model/ref.ts';
import { below } from '../model/ref.ts';
import { didYouMean } from '../model/spelling.ts';
import { isList, isMap, type Scalar, type Value, type ValueMap } from '../model/value.ts';
import { parseEmbedded } from '../yaml/parse.ts';
import { resolve } from '../yaml/resolve.ts';
import { reshaped } from './reshape.ts';
import { propertyOf, type Schema } from './schemas.ts';
import { asYamlText, embeddedShape, plainYamlText, spelledText } from './yaml-text.ts';

/** What people write for a key. */
const SYNONYMS: Readonly<Record<string, readonly string[]>> = {
  setting: ['name', 'key', 'option'],
  hostname: ['host', 'name', 'ingress_host', 'ingress_hostname'],
  external_hostname: ['host', 'hostname'],
  nodeport_port: ['node_port', 'nodeport'],
  ingress_class_name: ['ingress_class'],
  postgres_selector: ['postgres_node_selector'],
  postgres_storage_requirements: ['postgres_storage', 'postgres_storage_size'],
  storage_requirements: ['storage', 'storage_size'],
  hostnames: ['host', 'hosts', 'names'],
  tls_secret: ['secret', 'secret_name', 'tls', 'ingress_tls_secret'],
  image: ['url', 'repository'],
  ip: ['address', 'ip_address'],
  storage: ['size'],
  memory: ['mem', 'ram'],
};

export const inSnakeCase = (name: string): string => name.replace(/-|(?<=[a-z\d])(?=[A-Z])/g, '_').toLowerCase();

/** A name with the operators' ending in place of the one that Kubernetes or Helm charts use. */
export function withOperatorsEnding(name: string): string {
  return inSnakeCase(name)
    .replace(/(?<=^|_)resources$/, 'resource_requirements')
    .replace(/(?<=image_(?:web_)?)tag$/, 'version')
    .replace(/(?<=^|_)(?<!extra_)(?=(?:env|volumes|volume_mounts)$)/, 'extra_');
}

/** The property that an unknown key is a misspelling of, or another word for. */
export function propertyMeant(name: string, schema: Schema): string | undefined {
  const names = Object.keys(schema.properties ?? {});
  const word = withOperatorsEnding(name);
  if (word !== name && names.includes(word)) return word;
  // `extra_env` is nearest to `ee_extra_env`, but as likely to mean `web_extra_env`.
  const lacksPrefix = names.filter((each) => each.endsWith(`_${word}`)).length > 1;
  return (
    (lacksPrefix ? undefined : didYouMean(name, names)) ??
    names.find((each) => Object.hasOwn(SYNONYMS, each) && SYNONYMS[each]?.includes(word))
  );
}

export const isQuantity = (schema: Schema): boolean => schema.pattern?.includes('[KMGTPE]i') === true;

/** Nobody means a few bytes. A volume is sized in gigabytes, and memory in the unit that makes the number sensible. */
function withUnit(size: number, field: string): string[] {
  if (/(?:storage|_size)$/.test(field)) return size >= 1 && size <= 1000 ? [`${size}Gi`] : [];
  if (field !== 'memory' || size < 1 || size > 100_000) return [];
  return [`${size}${size < 64 ? 'Gi' : 'Mi'}`];
}

function scalarCandidates(value: Scalar, schema: Schema, at: Ref, field: string): Value[] {
  const text = spelledText(at, value);
  if (schema.enum) {
    const spellings = typeof value === 'boolean' ? [text, value ? 'yes' : 'no', ...(value ? [] : ['none'])] : [text];
    return spellings.flatMap((each) => repairEnum(each, schema.enum?.map(String) ?? []));
  }
  if (isQuantity(schema)) return [text, ...repairQuantity(text)];
  if (schema.type === 'boolean') return value === 0 || value === 1 ? [value === 1] : repairBoolean(text);
  if (schema.type === 'integer')
    return repairInteger(/(?:seconds|period|delay|timeout)$/i.test(field) ? text.replace(/s$/, '') : text);
  // These two are pasted into Python.
  if (typeof value === 'boolean' && field.endsWith('_cookie_secure')) return [value ? 'True' : 'False'];
  return [...(typeof value === 'number' ? withUnit(value, field) : []), text];
}

/** The scalar within `[x]`, `{name: x}` or `{requests: {storage: x}}`. */
function onlyScalar(value: Value | undefined, at: Ref): { value: Scalar; at: Ref } | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value !== 'object') return { value, at };
  const [only, ...others] = isList(value) ? value.entries() : Object.entries(value);
  const isWrapper =
    only && (typeof only[0] === 'number' || /^(?:name|secretName|requests|storage|size)$/.test(only[0]));
  return isWrapper && !others.length ? onlyScalar(only[1], below(at, only[0])) : undefined;
}

function textCandidates(value: readonly Value[] | ValueMap, at: Ref, field: string): Value[] {
  const shape = embeddedShape(field);
  if (shape) {
    const meant = reshaped(value, at, shape);
    const isInShape = shape === 'map' ? isMap(value) : isDeepStrictEqual(meant ?? value, value) && isList(value);
    if (isInShape) return [asYamlText(at, value, shape)];
    return meant === undefined ? [] : [plainYamlText(meant, shape)];
  }
  if (!isList(value) || value.some((item) => typeof item !== 'string')) return [];
  return field.endsWith('_commands') ? [`${value.join('\n')}\n`] : [];
}

/** The map or list that a string spells in YAML. */
function parsedAt(at: Ref): Value | undefined {
  const { node, missing } = resolve(at);
  const parsed = node.type === 'scalar' && !missing.length ? parseEmbedded(node, 'ansible').documents[0] : undefined;
  return parsed && parsed.type !== 'scalar' ? parsed.value : undefined;
}

/** More than this is no list that someone typed on one line. */
const MAX_WORDS = 100;

function wordsOf(text: string, field: string): (string | undefined)[] {
  if (field === 'extra_settings') return text.split(/\n+/);
  if (field === 'postgres_extra_args' && !/["'\\]/.test(text)) return text.split(/\s+/);
  // Where the words of a command end is the shell's business, so those are left alone.
  return /(?:args|command)$/.test(field) ? [undefined] : text.split(/[\s,]+/);
}

function listMeant(value: Value, schema: Schema, at: Ref, field: string): Value | undefined {
  const items = schema.items ?? {};
  let meant: (Value | undefined)[];
  if (isList(value)) meant = value.map((item, index) => valueMeant(item, items, below(at, index), field));
  else if (isMap(value) && propertyOf(items, 'setting') && !('value' in value)) {
    meant = Object.entries(value).map(([setting, item]) => ({ setting, value: item }));
  } else if (typeof value === 'string' && /[\s,]/.test(value.trim())) {
    const words = wordsOf(value.trim(), field);
    if (words.length > MAX_WORDS) return undefined;
    meant = words.map((word) => word && valueMeant(word, items, at, field));
  } else meant = [valueMeant(value, items, at, field)];
  return meant.includes(undefined) ? undefined : (meant as Value[]);
}

/** The map that a lone scalar is short for. */
function expanded(value: Scalar, schema: Schema, field: string): ValueMap | undefined {
  if (propertyOf(schema, 'hostname') && field.endsWith('hosts')) return { hostname: value };
  if (field === 'strategy') return { type: value };
  if (field.endsWith('storage_requirements')) return { requests: { storage: value } };
  return typeof value === 'string' ? repairPairs(value)[0] : undefined;
}

function mapMeant(value: Value, schema: Schema, at: Ref, field: string): Value | undefined {
  if (isList(value)) {
    const parts = value.map((item, index) => mapMeant(item, schema, below(at, index), field));
    const keys = parts.flatMap((part) => Object.keys(part ?? {}));
    return parts.every(isMap) && new Set(keys).size === keys.length ? Object.assign({}, ...parts) : undefined;
  }
  const map = isMap(value) ? value : expanded(value, schema, field);
  if (!map) return undefined;
  const entries = Object.entries(map);
  const [[setting, settingValue] = ['']] = entries;
  if (propertyOf(schema, 'setting') && entries.length === 1 && /^[A-Z][A-Z\d_]*$/.test(setting)) {
    return { setting, value: settingValue };
  }
  const meant = entries.map(([key, item = null]): [string, Value | undefined] => {
    const name = propertyOf(schema, key) || schema.additionalProperties ? key : (propertyMeant(key, schema) ?? key);
    const part = propertyOf(schema, name) ?? schema.additionalProperties ?? (schema.keepsUnknown ? {} : undefined);
    return [name, part && (item === null ? null : valueMeant(item, part, below(at, key), name))];
  });
  return meant.some(([, item]) => item === undefined) ? undefined : Object.fromEntries(meant);
}

/** The value, written at `at`, in the form that `schema` asks of `field`. Undefined if its meaning is not evident. */
export function valueMeant(value: Value, schema: Schema, at: Ref, field: string): Value | undefined {
  if (value === null) return undefined;
  if (schema.type === 'array' || schema.type === 'object') {
    const structured = (typeof value === 'string' ? parsedAt(at) : undefined) ?? value;
    return (schema.type === 'array' ? listMeant : mapMeant)(structured, schema, at, field);
  }
  if (!schema.validate || schema.validate(value)) return value;
  const only = onlyScalar(value, at);
  const candidates = [
    ...(typeof value === 'object' && schema.type === 'string' ? textCandidates(value, at, field) : []),
    ...(only && !embeddedShape(field) ? scalarCandidates(only.value, schema, only.at, field) : []),
  ];
  return candidates.find((candidate) => schema.validate?.(candidate));
}
