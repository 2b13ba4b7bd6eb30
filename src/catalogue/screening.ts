import type { ErrorObject } from 'ajv';
import { memoized } from '../model/memo.ts';
import type { Node } from '../model/node.ts';
import { hasTemplateMarks, isPlaceholder } from '../model/placeholder.ts';
import { isList, isMap, type Path, type Value, type ValueMap, valueAt } from '../model/value.ts';
import { spellingOf } from '../yaml/resolve.ts';
import { propertyOf, type Schema } from './schemas.ts';

/** A map in the resource, with the schema that it is held to and the maps around it. */
export interface Scope {
  readonly path: Path;
  readonly value: ValueMap;
  readonly schema: Schema;
  readonly outer: Scope | undefined;
}

/** A key of a map. */
export interface Slot {
  readonly scope: Scope;
  readonly name: string;
}

export interface WrongValue {
  readonly path: Path;
  readonly value: Value;
  readonly schema: Schema;
  readonly scope: Scope | undefined;
  /** The keyword of the schema that it fails. */
  readonly keyword: ErrorObject['keyword'];
}

/** What the API server makes of an empty map. A default gets the defaults of its own parts too. */
export const defaultsOf = memoized((schema: Schema): ValueMap => {
  const defaulted = Object.entries(schema.properties ?? {}).filter(([, part]) => part.default !== undefined);
  return Object.fromEntries(
    defaulted.map(([name, part]) => [
      name,
      isMap(part.default) ? { ...defaultsOf(part), ...part.default } : part.default,
    ]),
  );
});

function hasRepeats(items: readonly Value[], keys: readonly string[]): boolean {
  return new Set(items.map((item) => JSON.stringify(keys.map((key) => valueAt(item, [key]))))).size < items.length;
}

/** One pass over a resource, as the API server makes it: drop nulls, fill in defaults, and note what is refused. */
export class Screening {
  readonly unknown: Slot[] = [];
  readonly missing: Slot[] = [];
  readonly wrong: WrongValue[] = [];
  /** Where a placeholder stands for something that is not text. */
  readonly undecided: Path[] = [];
  /** The maps that have CEL rules, as admitted. */
  readonly constrained: Scope[] = [];

  constructor(
    private readonly root: Node,
    /** No build lists the file, so any `{{ }}` in it is filled in before it is applied. */
    private readonly isTemplate: boolean,
  ) {}

  /** The value as it would be stored, or undefined if it is refused. */
  admit(value: Value, schema: Schema, path: Path, scope?: Scope): Value | undefined {
    if (schema.validate && !schema.validate(value)) {
      if (!this.isUnknown(value, schema, path)) {
        this.wrong.push({ path, value, schema, scope, keyword: schema.validate.errors?.[0]?.keyword ?? 'type' });
      } else if (typeof value === 'string' && schema.type?.includes('string')) return value;
      else this.undecided.push(path);
      return undefined;
    }
    if (isMap(value) && schema.type === 'object') return this.admitMap({ path, value, schema, outer: scope });
    const { items } = schema;
    if (!isList(value) || !items) return value;
    if (schema.uniqueBy && hasRepeats(value, schema.uniqueBy)) {
      this.wrong.push({ path, value, schema, scope, keyword: 'uniqueBy' });
      return undefined;
    }
    const admitted = value.map((item, index) => this.admit(item, items, [...path, index], scope));
    // Leaving out one item would renumber the rest, and findings would land on the wrong ones.
    return admitted.includes(undefined) ? undefined : (admitted as Value[]);
  }

  private admitMap(scope: Scope): ValueMap {
    const { path, value, schema } = scope;
    const admitted: Record<string, Value | undefined> = { ...defaultsOf(schema) };
    for (const [name, item] of Object.entries(value)) {
      const part = propertyOf(schema, name) ?? schema.additionalProperties;
      const isFreeForm = schema.keepsUnknown && !schema.properties;
      if (!part && !isFreeForm && !isPlaceholder(name)) this.unknown.push({ scope, name });
      if (item === undefined || name === '__proto__' || !(part || schema.keepsUnknown)) continue;
      if (item === null && part && !part.nullable && !part.undeclared) continue;
      const kept = part && item !== null ? this.admit(item, part, [...path, name], scope) : item;
      if (kept !== undefined) admitted[name] = kept;
    }
    for (const name of schema.required ?? []) {
      if ((admitted[name] ?? value[name] ?? null) === null) this.missing.push({ scope, name });
    }
    if (schema.rules) this.constrained.push({ ...scope, value: admitted });
    return admitted;
  }

  private isUnknown(value: Value, schema: Schema, path: Path): boolean {
    if (!isList(value)) return isPlaceholder(value) || (this.isTemplate && hasTemplateMarks(value));
    // To YAML, `[podcount]` is a list. With a dot or among the allowed words, it is more likely a real value.
    const spelling = spellingOf({ root: this.root, path }) ?? '';
    return (
      typeof value[0] === 'string' &&
      isPlaceholder(spelling) &&
      !spelling.includes('.') &&
      !schema.enum?.includes(value[0])
    );
  }
}
