import { type Shape, withParts } from '../../src/catalogue/format.ts';
import { listAt, stringAt, type ValueMap } from '../../src/model/value.ts';

export interface Facts extends Shape<Facts> {}

const KEPT = ['type', 'enum', 'minimum', 'maximum', 'maxLength', 'pattern', 'default', 'required'];
const PARTS = ['properties', 'additionalProperties', 'items'];
/** Translated below, or of no account to validation. */
const UNDERSTOOD = /^(?:description|format|anyOf|nullable|x-kubernetes-.*)$/;

/** What a CRD's OpenAPI schema demands. A keyword that the catalogue cannot hold is an error, never dropped. */
export function factsOf(schema: ValueMap): Facts {
  const strange = Object.keys(schema).find((key) => ![...KEPT, ...PARTS].includes(key) && !UNDERSTOOD.test(key));
  if (strange) throw new Error(`the catalogue cannot hold the schema keyword ${strange}`);
  const rules = listAt(schema, ['x-kubernetes-validations']).map((entry) => stringAt(entry, ['rule']) ?? '');
  const uniqueBy = listAt(schema, ['x-kubernetes-list-map-keys']).map(String);
  const shape: Shape<ValueMap> = {
    ...Object.fromEntries([...KEPT, ...PARTS].filter((key) => key in schema).map((key) => [key, schema[key]])),
    ...(schema['x-kubernetes-int-or-string'] === true && { type: ['integer', 'string'] }),
    ...(schema['x-kubernetes-preserve-unknown-fields'] === true && { keepsUnknown: true }),
    ...(schema.nullable === true && { nullable: true }),
    ...(uniqueBy.length > 0 && { uniqueBy }),
    ...(rules.length > 0 && { rules }),
  };
  return withParts(shape, factsOf);
}
