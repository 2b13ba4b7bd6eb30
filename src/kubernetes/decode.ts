import { isPlaceholder } from '../model/placeholder.ts';
import { didYouMean } from '../model/spelling.ts';
import { isList, isMap, type Path, type Value, type ValueMap } from '../model/value.ts';
import { code } from '../model/wording.ts';
import { describeField, describeShape, describeValue } from './describe.ts';
import { parseQuantity } from './quantity.ts';
import type { Struct, Type } from './types.ts';
import type { Repair, Violation } from './violation.ts';

const EXPECTED: Readonly<Record<Type['kind'], string>> = {
  any: 'anything',
  string: 'text',
  boolean: '`true` or `false`',
  int32: 'a whole number of at most 32 bits',
  int64: 'a whole number',
  intOrString: 'a whole number or text',
  quantity: 'a quantity such as `500m`, `2G` or `2Gi`',
  byte: 'base64',
  time: 'a time such as `2030-01-31T12:00:00Z`',
  list: 'a list',
  map: 'a map of `key: value` lines',
  struct: 'a map of `key: value` lines',
};

const isInteger = (value: Value, bound: number): boolean =>
  typeof value === 'number' && Number.isInteger(value) && value >= -bound && value < bound;

function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, '');
  return joined.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(joined);
}

/** Undefined if the text is not JSON. */
export function parseJson(text: string): Value | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function fitsScalar(value: Value, { kind }: Type): boolean {
  switch (kind) {
    case 'boolean':
      return typeof value === 'boolean';
    case 'int32':
      return isInteger(value, 2 ** 31);
    case 'int64':
      return isInteger(value, 2 ** 63);
    case 'intOrString':
      return typeof value === 'string' || isInteger(value, 2 ** 31);
    case 'quantity':
      return parseQuantity(value) !== undefined;
    case 'byte':
      // Go also reads bytes from a list of numbers.
      if (isList(value)) return value.every((item) => item === null || (isInteger(item, 256) && Number(item) >= 0));
      return typeof value === 'string' && isBase64(value);
    case 'time':
      return typeof value === 'string' && /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)$/.test(value);
    default:
      return kind === 'any';
  }
}

function mismatch(path: Path, value: Value, expected: Type): Violation {
  const { kind } = expected;
  const wantsNumber = kind === 'int32' || kind === 'int64' || kind === 'intOrString';
  const isShown = kind === 'quantity' ? typeof value === 'string' : wantsNumber && typeof value === 'number';
  const found = isShown ? describeValue(value) : `is read as ${describeShape(value)}`;
  const demand = kind === 'int32' && !isShown ? EXPECTED.int64 : EXPECTED[kind];
  const reason = kind === 'byte' ? `is not ${demand}` : `${found}, but must be ${demand}`;
  return { outcome: 'refused', path, reason: `${describeField(path)} ${reason}`, expected };
}

/** A key that its map lacks may be misspelt, or belong one level down, under a neighbour. */
function unknownField(path: Path, map: ValueMap, struct: Struct): Violation {
  const key = String(path.at(-1));
  const meant = didYouMean(key, struct.fields.keys());
  const home = Object.keys(map).find((name) => {
    const type = struct.fields.get(name);
    return type?.kind === 'struct' && type.fields.has(key);
  });
  const repairs: Repair[] = [];
  let hint = '';
  if (home) {
    hint = ` at this level, only under ${code(home)}`;
    const moved = { op: 'set', path: [...path.slice(0, -1), home, key], value: map[key] ?? null } as const;
    repairs.push({ title: `Move it under ${code(home)}`, edits: [{ op: 'remove', path }, moved] });
  } else if (meant) {
    hint = ` (did you mean ${code(meant)}?)`;
    if (map[meant] === undefined) {
      repairs.push({ title: `Rename it to ${code(meant)}`, edits: [{ op: 'rename', path, to: meant }] });
    }
  } else if (struct.name === 'PodSecurityContext' || struct.name === 'SecurityContext') {
    hint = ` of a ${struct.name === 'SecurityContext' ? 'container' : 'pod'}`;
  }
  const parent = path.slice(0, -1).findLast((step) => typeof step === 'string');
  const reason = `Kubernetes has no field ${code(key)}${parent ? ` in ${code(parent)}` : ''}${hint}`;
  const target = home ?? meant;
  const related = target ? [[...path.slice(0, -1), target]] : undefined;
  return { outcome: 'unknown', path, key: true, reason, repairs, related, expected: struct };
}

/** Finds what Go's JSON decoder would refuse or skip. Null is every type's zero value. */
export function decode(object: ValueMap, type: Type): Violation[] {
  const violations: Violation[] = [];
  // One array serves the whole walk, and is copied only for a violation.
  const steps: (string | number)[] = [];
  const visit = (value: Value | undefined, expected: Type, depth: number): void => {
    if (value === null || value === undefined) return;
    if (expected.kind === 'string' && typeof value === 'string') return;
    if (expected.kind === 'struct' && isMap(value)) {
      for (const key in value) {
        steps[depth] = key;
        const field = expected.fields.get(key);
        if (field) visit(value[key], field, depth + 1);
        else if (value[key] !== undefined && !isPlaceholder(key)) {
          violations.push(unknownField(steps.slice(0, depth + 1), value, expected));
        }
      }
    } else if (expected.kind === 'map' && isMap(value)) {
      for (const key in value) {
        steps[depth] = key;
        visit(value[key], expected.of, depth + 1);
      }
    } else if (expected.kind === 'list' && isList(value)) {
      for (let index = 0; index < value.length; index += 1) {
        steps[depth] = index;
        visit(value[index], expected.of, depth + 1);
      }
    } else if (!fitsScalar(value, expected) && !isPlaceholder(value)) {
      violations.push(mismatch(steps.slice(0, depth), value, expected));
    }
  };
  visit(object, type, 0);
  return violations;
}
