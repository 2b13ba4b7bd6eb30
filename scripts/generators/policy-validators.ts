// Compiles the schemas of the configuration and of policies, so that a run does not load ajv.
import { writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { CONFIGURATION_SCHEMA, POLICY_SCHEMA } from '../../src/policy/schemas.ts';

const ajv = new Ajv({
  allErrors: true,
  verbose: true,
  messages: false,
  allowUnionTypes: true,
  code: { source: true, esm: true },
});
ajv.addSchema(CONFIGURATION_SCHEMA, 'validateConfiguration').addSchema(POLICY_SCHEMA, 'validatePolicy');
const source = standaloneCode(ajv, {
  validateConfiguration: 'validateConfiguration',
  validatePolicy: 'validatePolicy',
});
writeFileSync(new URL('../../src/policy/validators.generated.ts', import.meta.url), `// @ts-nocheck\n${source}\n`);
