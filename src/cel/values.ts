import { memoized } from '../model/memo.ts';
import type { ValueMap } from '../model/value.ts';
import { isList, isMap, type Value } from '../model/value.ts';

/** An expression is invalid, or could not be evaluated. The message is one line. */
export class CelError extends Error {
  override name = 'CelError';
}

function converted(value: Value | undefined): unknown {
  if (typeof value === 'number') return Number.isInteger(value) ? BigInt(value) : value;
  if (isList(value)) return value.map(converted);
  if (!isMap(value)) return value ?? null;
  // A Map, because the library tells a value's type by its `constructor` property, which data may shadow.
  const map = new Map<string, unknown>();
  for (const key in value) if (value[key] !== undefined) map.set(key, converted(value[key]));
  return map;
}

const convertedOnce = memoized((value: ValueMap | readonly Value[]) => converted(value));

/** CEL keeps integers and doubles apart, and the library wants integers as BigInt. */
export function toCel(value: Value | undefined): unknown {
  return typeof value === 'object' && value !== null ? convertedOnce(value) : converted(value);
}

/** The entries of a CEL map, which is a Map when it is an input and an object when it is a literal. */
export function entriesOf(value: object): [string, unknown][] | undefined {
  if (value instanceof Map) return [...value];
  return value.constructor === Object ? Object.entries(value) : undefined;
}

export function fromCel(value: unknown): Value {
  if (typeof value === 'bigint') return Number(value);
  if (typeof value !== 'object' || value === null) return value as Value;
  if (Array.isArray(value)) return value.map(fromCel);
  const entries = entriesOf(value);
  if (!entries) throw new CelError('The value must be null, a boolean, a number, a string, a list or a map');
  return Object.fromEntries(entries.map(([key, item]) => [key, fromCel(item)]));
}
