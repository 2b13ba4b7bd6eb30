import { jsonSchemaOf, KINDS } from '../../catalogue/index.ts';
import { newestNumbered, operatorOfKind, RELEASES } from '../../model/releases.ts';
import { InputError } from '../../model/tree.ts';
import type { ValueMap } from '../../model/value.ts';
import { listed } from '../../model/wording.ts';
import { CONFIGURATION_SCHEMA, POLICY_SCHEMA } from '../../policy/schemas.ts';
import { type Command, unknownName } from '../arguments.ts';

const OWN_FILES = new Map([
  ['config', CONFIGURATION_SCHEMA],
  ['policy', POLICY_SCHEMA],
]);
const NAMES = [...OWN_FILES.keys(), ...KINDS];

function resourceSchema(kind: string, wanted: string | undefined): ValueMap {
  if (!NAMES.includes(kind)) throw unknownName('schema', kind, NAMES, 'schema --help');
  const operator = operatorOfKind(kind);
  const release = wanted ?? newestNumbered(operator);
  if (!RELEASES[operator].includes(release)) {
    throw new InputError(
      `"${release}" is not a known release. The newest numbered one is ${newestNumbered(operator)}.`,
    );
  }
  const found = jsonSchemaOf(kind, release);
  if (!found) throw new InputError(`Operator ${release} has no kind ${kind}.`);
  return found;
}

export const schema: Command = {
  name: 'schema',
  operand: 'NAME',
  summary: 'Print a JSON Schema for an editor',
  details: `NAME is ${listed(NAMES, 'or')}.`,
  options: {
    release: { value: 'VERSION', help: "The operator's release, for a kind of resource (default: the newest)" },
  },
  run({ operand = '', text }) {
    const found = OWN_FILES.get(operand) ?? resourceSchema(operand, text('release'));
    process.stdout.write(`${JSON.stringify(found, null, 2)}\n`);
    return 0;
  },
};
