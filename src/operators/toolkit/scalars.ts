import { isDeepStrictEqual } from 'node:util';
import type { Fix } from '../../model/fix.ts';
import { fix, setTo } from '../../model/fix.ts';
import { UNKNOWN } from '../../model/placeholder.ts';
import { isList, isMap, mapAt, type Value } from '../../model/value.ts';
import { resolvePlain } from '../../yaml/dialect.ts';
import type { Linked } from './draft.ts';
import type { Field } from './field.ts';
import { pythonRepr } from './python-text.ts';
import { type Reading, readYaml } from './read-yaml.ts';

// The ways in which a template puts a value on one of its lines. Each returns what PyYAML then reads there.

export const STOPS = 'The operator cannot read the result, and the rollout stops.';

/** Reads `key: <spelled>` between other lines, which a second line or an open quote would run into. */
function readValue(spelled: string): Reading {
  const reading = readYaml(`outer:\n      key: ${spelled}\n      next: 'line'\n`);
  if (reading.error !== undefined) return reading;
  const { key, next, ...others } = mapAt(reading.value, ['outer']);
  const intact = key !== undefined && next === 'line' && !Object.keys(others).length;
  return intact ? { value: key } : { error: 'it runs into the lines that follow it' };
}

interface Style {
  readonly quote: string;
  readonly manner: string;
  readonly advice: string;
  /** The text to write so that `text` is what arrives. */
  escaped(text: string): string;
}

const BARE: Style = {
  quote: '',
  manner: 'without quotes',
  advice: 'Put a second pair of quotes inside the value.',
  escaped: (text) => JSON.stringify(text),
};
const SINGLE: Style = {
  quote: "'",
  manner: 'between single quotes',
  advice: 'Keep it on one line, and write each single quote twice.',
  escaped: (text) => text.replaceAll("'", "''"),
};
const DOUBLE: Style = {
  quote: '"',
  manner: 'between double quotes',
  advice: 'Keep it on one line, and put a backslash before each double quote and backslash.',
  escaped: (text) => JSON.stringify(text).slice(1, -1),
};

function repairs(field: Field, style: Style): Fix[] {
  const text = field.node?.value;
  if (typeof text !== 'string') return [];
  const trimmed = text.trim();
  const unwrapped = style.quote && /^(["'])[^"']*\1$/.test(trimmed) ? trimmed.slice(1, -1) : undefined;
  return [
    ...(trimmed === text ? [] : [fix('Remove the surrounding white space', setTo(field.ref, trimmed))]),
    ...(unwrapped === undefined ? [] : [fix('Remove the inner quotes', setTo(field.ref, unwrapped))]),
    fix(style.quote ? 'Escape the value' : 'Add inner quotes', setTo(field.ref, style.escaped(trimmed))),
  ];
}

function pasted(field: Field, style: Style): Linked {
  const { run, text } = field;
  if (field.unknown) return field.linked(text);
  const { value, error } = readValue(style.quote + text + style.quote);
  const details = { fixes: () => repairs(field, style) };
  const opening = (object: string): string =>
    `Operator ${run.release} pastes this value into ${object} ${style.manner}`;
  if (error !== undefined) {
    const message = (object: string): string => `${opening(object)}, where ${error}. ${STOPS} ${style.advice}`;
    run.reportInObject('pasted-yaml', field, message, details);
    return field.linked(UNKNOWN);
  }
  if (style === BARE && /(?:^|\s)#/.test(text) && !/^["']/.test(text)) {
    const message = (object: string): string =>
      `${opening(object)}, where \`#\` starts a comment, so the rest is lost. ${style.advice}`;
    run.reportInObject('altered-value', field, message, details);
  }
  return field.linked(value);
}

/** `key: {{ x }}`. Text that looks like a number or a boolean becomes one, and no text becomes null. */
export function bare(field: Field): Linked {
  const { value } = field;
  if (isList(value) || isMap(value)) return repr(field);
  if (typeof value !== 'string') return field.linked(value ?? null);
  const harmless = /^(?:[\w/.](?:[\w/.@=+:-]*[\w/.])?)?$/.test(value);
  return harmless ? field.linked(resolvePlain(value, 'ansible')) : pasted(field, BARE);
}

/** `key: '{{ x }}'` */
export function quoted(field: Field): Linked {
  const { text } = field;
  return /['\n\r]/.test(text) ? pasted(field, SINGLE) : field.linked(text);
}

/** `key: "{{ x }}"` */
export function doubleQuoted(field: Field): Linked {
  const { text } = field;
  return /["\\\n\r]/.test(text) ? pasted(field, DOUBLE) : field.linked(text);
}

function survivesRepr(value: Value | undefined): boolean {
  if (isList(value)) return value.every(survivesRepr);
  if (isMap(value)) return Object.values(value).every(survivesRepr);
  return typeof value === 'string' ? !/['\\\n\r\t]/.test(value) : value !== null;
}

function readRepr(field: Field): Value {
  const { run, peek } = field;
  if (survivesRepr(peek)) return peek ?? null;
  if (isList(peek)) return field.items().map(readRepr);
  if (isMap(peek)) return Object.fromEntries(field.entries().map(([key, item]) => [key, readRepr(item)]));
  const { value, error } = readValue(pythonRepr(peek));
  const opening = (object: string): string =>
    `Operator ${run.release} writes this value into ${object} in Python's notation`;
  if (error !== undefined) {
    const message = (object: string): string =>
      `${opening(object)}, which is not YAML for text with both kinds of quote. ${STOPS} Use only one kind of quote.`;
    run.reportInObject('pasted-yaml', field, message);
  } else if (!isDeepStrictEqual(value, peek)) {
    const change =
      peek === null
        ? 'null arrives as the text `None`. Remove the key'
        : 'each backslash arrives doubled, and each line break as `\\n`. Write it on one line without backslashes';
    run.reportInObject('altered-value', field, (object) => `${opening(object)} and reads it as YAML, so ${change}.`);
  }
  return value ?? peek ?? null;
}

/** `key: {{ x }}` for a list or a map, which Jinja prints as Python does. */
export function repr(field: Field): Linked {
  const { value } = field;
  return structure(field, survivesRepr(value) ? value : readRepr(field));
}

/** `{{ x | to_nice_yaml | indent }}`, which carries any value over unchanged. */
export function structure(field: Field, value: Value | undefined = field.value): Linked {
  if (!field.run.role.renameKey || !field.written || !(isMap(value) || isList(value))) return field.linked(value);
  // Where keys are rewritten, a path in the object no longer leads to the line, so each part gets its own link.
  const part = (item: Value | undefined, step: string | number): Linked => structure(field.get(step), item);
  const parts = isList(value)
    ? value.map(part)
    : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, part(item, key)]));
  return field.causes(parts, true);
}
