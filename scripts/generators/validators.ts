// Compiles each distinct set of constraints in the field catalogue, so that a run never loads ajv's compiler.
import { writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import catalogue from '../../src/catalogue/catalogue.json' with { type: 'json' };
import { type CatalogueFile, constraintsOf } from '../../src/catalogue/format.ts';

const ajv = new Ajv({
  code: { source: true, esm: true },
  allowUnionTypes: true,
  strictTypes: false,
  messages: false,
  // Counting characters by code point would need a module of ajv's at run time. Only names have a limit on length.
  unicode: false,
  logger: false,
});

const names = new Map<string, string>();
const validators = (catalogue as unknown as CatalogueFile).schemas.map((schema) => {
  const constraints = JSON.stringify(constraintsOf(schema));
  if (!names.has(constraints)) {
    names.set(constraints, `check${names.size}`);
    ajv.addSchema(JSON.parse(constraints), names.get(constraints));
  }
  return names.get(constraints);
});

writeFileSync(
  new URL('../../src/catalogue/validators.generated.ts', import.meta.url),
  `// @ts-nocheck
import type { ValidateFunction } from 'ajv';
${standalone(ajv, Object.fromEntries([...names.values()].map((name) => [name, name])))}
export const VALIDATORS: readonly ValidateFunction[] = [${validators.join()}];
`,
);
