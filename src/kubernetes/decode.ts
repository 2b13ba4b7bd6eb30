import { isPlaceholder } from '../model/placeholder.ts';
import { didYouMean } from '../model/spelling.ts';
import { isList, isMap, type Path, type Value, type ValueMap, valueAt } from '../model/value.ts';
import { code } from '../model/wording.ts';
import { describeField, describeShape, describeValue } from './describe.ts';
import { parseQuantity } from './quantity.ts';
import type { Struct, Type } from './types.ts';
import { type Edit, type Repair, renaming, type Violation } from './violation.ts';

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

/** The field one level up from where `key` belongs: a neighbour that is written, or else the only one that fits. */
function homeOf(key: string, map: ValueMap, struct: Struct): string | undefined {
  const homes = [...struct.fields()].flatMap(([name, type]) =>
    type.kind === 'struct' && type.fields().has(key) ? name : [],
  );
  return homes.find((name) => map[name] !== undefined) ?? (homes.length === 1 ? homes[0] : undefined);
}

function moving(path: Path, map: ValueMap, home: string): Repair {
  const key = String(path.at(-1));
  const value = map[key] ?? null;
  const edits: Edit[] =
    map[home] === undefined
      ? [
          { op: 'rename', path, to: home },
          { op: 'set', path, value: { [key]: value } },
        ]
      : [
          { op: 'remove', path },
          { op: 'set', path: [...path.with(-1, home), key], value },
        ];
  return { title: `Move it under ${code(home)}`, edits };
}

/** The same key, `securityContext`, has other fields in a pod than in a container. */
const OWNERS: Readonly<Record<string, string>> = {
  PodSecurityContext: ' of a pod',
  SecurityContext: ' of a container',
};

function unknownField(path: Path, map: ValueMap, struct: Struct): Violation {
  const [key, outer] = [String(path.at(-1)), path.slice(0, -1)];
  const parent = outer.findLast((step) => typeof step === 'string');
  const reason = `Kubernetes has no field ${code(key)}${parent ? ` in ${code(parent)}` : ''}${OWNERS[struct.name] ?? ''}`;
  const unknown = {
    outcome: 'unknown',
    path,
    key: true,
    expected: struct,
    advice: 'Correct the key, or remove it',
  } as const;
  // `envFrom` has `secretRef` where a variable has `secretKeyRef`.
  const keyRef = key.replace(/Ref$/, 'KeyRef');
  const meant = struct.fields().has(keyRef) ? keyRef : didYouMean(key, struct.fields().keys());
  if (meant) {
    const repairs = map[meant] === undefined ? [renaming(path, meant)] : [];
    return { ...unknown, reason: `${reason} (did you mean ${code(meant)}?)`, related: [[...outer, meant]], repairs };
  }
  const home = homeOf(key, map, struct);
  if (!home) return { ...unknown, reason };
  const repairs = valueAt(map, [home, key]) === undefined ? [moving(path, map, home)] : [];
  return { ...unknown, reason: `${reason}, only under ${code(home)}`, related: [[...outer, home]], repairs };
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
      const fields = expected.fields();
      for (const key in value) {
        steps[depth] = key;
        const field = fields.get(key);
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
