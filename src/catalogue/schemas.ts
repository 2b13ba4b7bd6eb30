import type { ValidateFunction } from 'ajv';
import { lazy } from '../model/lazy.ts';
import { memoizedByText } from '../model/memo.ts';
import { inRange, type ReleaseRange } from '../model/releases.ts';
import type { ValueMap } from '../model/value.ts';
import data from './catalogue.json' with { type: 'json' };
import { type CatalogueFile, constraintsOf, type Shape, type Span, withParts } from './format.ts';
import { VALIDATORS } from './validators.generated.ts';

export interface Schema extends Shape<Schema> {
  /** Checks the value's own constraints, and not its parts. Absent where anything goes. */
  readonly validate?: ValidateFunction;
}

const CATALOGUE = data as unknown as CatalogueFile;

const linked: Schema[] = [];

function schemaAt(index: number): Schema {
  linked[index] ??= { ...withParts(CATALOGUE.schemas[index] ?? {}, schemaAt), validate: VALIDATORS[index] };
  return linked[index];
}

function schemaIn(spans: readonly Span[], release: string): Schema | undefined {
  const span = spans.find((each) => inRange(release, each));
  return span && schemaAt(span.schema);
}

const anything = (names: string): Record<string, Schema> => Object.fromEntries(names.split(' ').map((n) => [n, {}]));

function plain(type: string): Schema {
  return schemaAt(CATALOGUE.schemas.findIndex((schema) => schema.type === type && Object.keys(schema).length === 1));
}

/** What stands around the spec. No CRD spells it out, as it is the same for every object. */
const envelope = lazy((): Record<string, Schema> => {
  const [text, map] = [plain('string'), plain('object')];
  const texts = { ...map, additionalProperties: text };
  const others = anything(
    'finalizers ownerReferences uid resourceVersion generation creationTimestamp deletionTimestamp ' +
      'deletionGracePeriodSeconds managedFields selfLink',
  );
  const properties = { name: text, generateName: text, namespace: text, labels: texts, annotations: texts, ...others };
  // SOPS takes its own key away when it decrypts a file.
  return { ...anything('apiVersion kind status sops'), metadata: { ...map, properties } };
});

function historyOf(kind: string): CatalogueFile['kinds'][string] | undefined {
  return Object.hasOwn(CATALOGUE.kinds, kind) ? CATALOGUE.kinds[kind] : undefined;
}

function assemble(kind: string, release: string): Schema | undefined {
  const history = historyOf(kind);
  const resource = history && schemaIn(history.resource, release);
  if (!resource) return undefined;
  const properties: Record<string, Schema> = {};
  for (const [name, spans] of Object.entries(history.fields)) {
    const schema = schemaIn(spans, release);
    if (schema) properties[name] = schema;
  }
  return { ...resource, properties: { ...envelope(), spec: { ...resource.properties?.spec, properties } } };
}

const schemasOf = memoizedByText((kind) => memoizedByText((release) => assemble(kind, release)));

/** The schema of a whole resource, or undefined if the release has no such kind. */
export function schemaOf(kind: string, release: string): Schema | undefined {
  return schemasOf(kind)(release);
}

export function propertyOf({ properties }: Schema, name: string): Schema | undefined {
  return properties && Object.hasOwn(properties, name) ? properties[name] : undefined;
}

export const KINDS: readonly string[] = Object.keys(CATALOGUE.kinds);

export function apiVersionOf(kind: string): string | undefined {
  return historyOf(kind)?.apiVersion;
}

/** The releases that have a kind. */
export function rangeOfKind(kind: string): ReleaseRange | undefined {
  const spans = historyOf(kind)?.resource;
  return spans && { since: spans[0]?.since, before: spans.at(-1)?.before };
}

/** The top-level fields of a kind's spec, or undefined if the release has no such kind. */
export function fieldsOf(kind: string, release: string): readonly string[] | undefined {
  const fields = schemaOf(kind, release)?.properties?.spec?.properties;
  return fields && Object.keys(fields);
}

function asJsonSchema(schema: Schema): ValueMap {
  const { properties, additionalProperties, items } = withParts(schema, asJsonSchema);
  const closed = schema.type === 'object' && !schema.keepsUnknown;
  return {
    ...constraintsOf(schema),
    ...(schema.nullable && { type: [schema.type ?? [], 'null'].flat() }),
    default: schema.default,
    // The API server fills in defaults before it looks for required fields.
    required: schema.required?.filter((name) => propertyOf(schema, name)?.default === undefined),
    properties,
    additionalProperties: additionalProperties ?? (closed ? false : undefined),
    items,
  };
}

/** A JSON Schema of a kind at a release, for editors. It leaves out the CRD's CEL rules. */
export function jsonSchemaOf(kind: string, release: string): ValueMap | undefined {
  const schema = schemaOf(kind, release);
  if (!schema) return undefined;
  const properties = { ...schema.properties, apiVersion: { enum: [apiVersionOf(kind) ?? ''] }, kind: { enum: [kind] } };
  const whole = asJsonSchema({ ...schema, properties, required: ['apiVersion', 'kind', 'metadata'] });
  const title = `${kind}, operator ${release}`;
  // The round trip drops the keywords that are undefined.
  return JSON.parse(JSON.stringify({ $schema: 'http://json-schema.org/draft-07/schema#', title, ...whole }));
}
