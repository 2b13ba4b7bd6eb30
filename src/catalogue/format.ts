import type { ReleaseRange } from '../model/releases.ts';
import type { Value } from '../model/value.ts';

/** What a value itself must satisfy, in JSON Schema's keywords. ajv checks these. */
export interface Constraints {
  /** Absent where anything goes. */
  readonly type?: string | readonly string[];
  readonly enum?: readonly Value[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly maxLength?: number;
  readonly pattern?: string;
}

/** The schema of one field. `Part` is how it holds the schemas of its parts. */
export interface Shape<Part> extends Constraints {
  readonly default?: Value;
  readonly nullable?: boolean;
  readonly required?: readonly string[];
  /** The API server stores keys that the schema does not list, where it otherwise refuses them. */
  readonly keepsUnknown?: boolean;
  /** The CRD does not list this field, but keeps it, and the operator has a variable of that name. */
  readonly undeclared?: boolean;
  /** No two items of the list may agree in these keys. */
  readonly uniqueBy?: readonly string[];
  /** CEL conditions on `self`. */
  readonly rules?: readonly string[];
  readonly properties?: Readonly<Record<string, Part>>;
  readonly additionalProperties?: Part;
  readonly items?: Part;
}

/** One stretch of releases in which something had one schema, given by its place in `schemas`. */
export interface Span extends ReleaseRange {
  readonly schema: number;
}

export interface KindHistory {
  readonly apiVersion: string;
  /** The whole resource, without the fields of its spec. */
  readonly resource: readonly Span[];
  readonly fields: Readonly<Record<string, readonly Span[]>>;
}

/** The contents of catalogue.json, which `npm run derive:catalogue` writes. */
export interface CatalogueFile {
  /** The commit that EDA's `main` stands for. */
  readonly edaMain: string;
  readonly kinds: Readonly<Record<string, KindHistory>>;
  /** Each distinct schema once. Parts come before what holds them. */
  readonly schemas: readonly Shape<number>[];
}

export function constraintsOf({ type, enum: allowed, minimum, maximum, maxLength, pattern }: Constraints): Constraints {
  return { type, enum: allowed, minimum, maximum, maxLength, pattern };
}

/** The same schema, holding its parts in another way. */
export function withParts<From, To>(shape: Shape<From>, convert: (part: From) => To): Shape<To> {
  const { properties, additionalProperties, items, ...own } = shape;
  return {
    ...own,
    ...(properties && {
      properties: Object.fromEntries(Object.entries(properties).map(([name, part]) => [name, convert(part)])),
    }),
    ...(additionalProperties !== undefined && { additionalProperties: convert(additionalProperties) }),
    ...(items !== undefined && { items: convert(items) }),
  };
}
