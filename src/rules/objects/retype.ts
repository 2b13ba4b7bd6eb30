import { asYamlText, spelledText } from '../../catalogue/yaml-text.ts';
import { repairBoolean, repairInteger, repairPairs, repairQuantity, repairTaint } from '../../kubernetes/repairs.ts';
import type { Struct, Type } from '../../kubernetes/types.ts';
import type { Fix } from '../../model/fix.ts';
import { fix, setTo } from '../../model/fix.ts';
import type { Ref } from '../../model/ref.ts';
import { below, parentOf } from '../../model/ref.ts';
import { isList, isMap, type Value, type ValueMap } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { resolve, spellingOf } from '../../yaml/resolve.ts';

// Fixes for a value of the wrong type. They work on the user's text, so that `1.10` or `yes` keeps its spelling.

/** Structures that people write as the one name that they hold, and the key of that name. */
const NAMED_BY: Readonly<Record<string, string>> = {
  ConfigMapEnvSource: 'name',
  ConfigMapVolumeSource: 'name',
  HostPathVolumeSource: 'path',
  LocalObjectReference: 'name',
  ObjectFieldSelector: 'fieldPath',
  PersistentVolumeClaimVolumeSource: 'claimName',
  SeccompProfile: 'type',
  SecretEnvSource: 'name',
  SecretVolumeSource: 'secretName',
};

const setting =
  (at: Ref, title: string) =>
  (value: Value): Fix =>
    fix(title, setTo(at, value));

/** A key above the pairs, as a pod's spec has it, in a field that takes the pairs alone. */
const WRAPPER = /^(?:\w*annotations|\w*labels|node_?selector)$/i;

/** A map that stands where text should. */
function unnested(at: Ref, written: ValueMap): Fix[] {
  const key = String(at.path.at(-1));
  if (key === 'value' && Object.keys(written).every((name) => name.endsWith('Ref'))) {
    return [fix('Rename `value` to `valueFrom`', { op: 'rename', at, to: 'valueFrom' })];
  }
  const field = parentOf(at);
  const siblings = Object.keys(resolve(at).trail.at(-2)?.value ?? {});
  if (!WRAPPER.test(key) || siblings.length > 1 || typeof resolve(field).node.value !== 'string') return [];
  return [setting(field, `Remove the ${code(`${key}:`)} line`)(asYamlText(at, written, 'map'))];
}

function toText(at: Ref, written: Value): Fix[] {
  // The user's value is text already, so the operator must have pasted it without quotes.
  if (typeof written === 'string') return [setting(at, 'Add a second pair of quotes')(JSON.stringify(written))];
  const text = typeof written === 'object' ? spellingOf(at) : spelledText(at);
  const isQuotable = typeof written !== 'object' || /^[[{].*$/.test(text ?? '');
  return [
    ...(isMap(written) ? unnested(at, written) : []),
    ...(text && isQuotable ? [setting(at, 'Quote the value')(text)] : []),
  ];
}

function toInteger(at: Ref, text: string): Fix[] {
  const octal = /mode$/i.test(String(at.path.at(-1))) ? /^0o?([0-7]{3})$/.exec(text)?.[1] : undefined;
  const seconds = /Seconds$/.test(String(at.path.at(-1))) ? /^(\d+)s$/.exec(text)?.[1] : undefined;
  if (seconds) return [setting(at, 'Remove the `s`')(Number(seconds))];
  if (!octal) return repairInteger(text).map(setting(at, 'Remove the quotes'));
  const mode = Number.parseInt(octal, 8);
  return [setting(at, `Write octal ${octal} as ${mode}`)(mode)];
}

/** The maps of a list as one, if no key is lost by that. */
function mergedItems(written: Value): ValueMap[] {
  if (!isList(written) || !written.every(isMap)) return [];
  const entries = written.flatMap((item) => Object.entries(item));
  return new Set(entries.map(([key]) => key)).size === entries.length ? [Object.fromEntries(entries)] : [];
}

function toStruct(at: Ref, text: string, { name }: Struct): Fix[] {
  const key = NAMED_BY[name];
  if (key) return [setting(at, `Put it under ${code(key)}`)({ [key]: text })];
  if (name === 'Toleration') return repairTaint(text).map(setting(at, 'Give each part of the taint its own field'));
  const [, variable, value] = name === 'EnvVar' || name === 'Sysctl' ? (/^([\w.-]+)=(.*)$/s.exec(text) ?? []) : [];
  return variable ? [setting(at, 'Write it as `name` and `value`')({ name: variable, value })] : [];
}

/** A variable written as `- NAME: value`. `at` is its key. */
export function variableFixes(at: Ref): Fix[] {
  const item = parentOf(at);
  const { value } = resolve(item).node;
  const [name, ...others] = isMap(value) ? Object.keys(value) : [];
  if (!name || others.length || !isMap(value) || isMap(value[name]) || isList(value[name])) return [];
  return [setting(item, 'Write it as `name` and `value`')({ name, value: spelledText(below(item, name)) })];
}

/** What the value at `at` evidently means as `expected`. */
export function retypingFixes(at: Ref, expected: Type): Fix[] {
  const written = resolve(at).node.value;
  const text = typeof written === 'string' ? written : undefined;
  switch (expected.kind) {
    case 'string':
      return toText(at, written);
    case 'int32':
    case 'int64':
      return toInteger(at, text ?? '');
    case 'boolean':
      return repairBoolean(text ?? '').map((value) => setting(at, `Write ${code(value)} without quotes`)(value));
    case 'quantity':
      return repairQuantity(text ?? '').map((value) => setting(at, `Change it to ${code(value)}`)(value));
    case 'list':
      return /[,\n]/.test(text ?? '') ? [] : [setting(at, 'Make it a list, with `- ` before the item')([written])];
    case 'map':
      return (text ? repairPairs(text) : mergedItems(written)).map(setting(at, 'Write it as `key: value` lines'));
    case 'struct':
      if (written === true && expected.name === 'EmptyDirVolumeSource') return [setting(at, 'Write `{}`')({})];
      return text ? toStruct(at, text, expected) : mergedItems(written).map(setting(at, 'Remove the `- `'));
    default:
      return [];
  }
}
