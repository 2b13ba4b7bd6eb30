// Writes src/kubernetes/types.json: the field names and types of the objects that the operators create.
import { writeFileSync } from 'node:fs';
import { withApiServer } from '../parity/apiserver/server.ts';

interface Schema {
  readonly $ref?: string;
  readonly type?: string;
  readonly format?: string;
  readonly items?: Schema;
  readonly additionalProperties?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
}

const ROOTS = [
  ...['Deployment', 'StatefulSet'].map((kind) => `apps.v1.${kind}`),
  ...['CronJob', 'Job'].map((kind) => `batch.v1.${kind}`),
  ...['ConfigMap', 'PersistentVolumeClaim', 'Secret', 'Service', 'ServiceAccount'].map((kind) => `core.v1.${kind}`),
  'networking.v1.Ingress',
  ...['Role', 'RoleBinding'].map((kind) => `rbac.v1.${kind}`),
];

/** Types with a decoder of their own. */
const SPECIAL: Readonly<Record<string, string>> = { Quantity: 'quantity', IntOrString: 'intOrString', Time: 'time' };
/** What only the server writes, so that its fields are left out. */
const OPAQUE = /Status$|^ManagedFieldsEntry$/;

const { version, definitions } = await withApiServer(async (client) => {
  const document = JSON.parse((await client('GET', '/openapi/v2')).body);
  return { version: JSON.parse((await client('GET', '/version')).body), definitions: document.definitions };
});

const structs = new Map<string, Record<string, string>>();
const fullNames = new Map<string, string>();

function typeOf(schema: Schema): string {
  if (schema.$ref) return define(schema.$ref.replace('#/definitions/', ''));
  if (schema.items) return `[]${typeOf(schema.items)}`;
  if (schema.additionalProperties) return `{}${typeOf(schema.additionalProperties)}`;
  return schema.format ?? schema.type ?? 'any';
}

function define(fullName: string): string {
  const name = fullName.slice(fullName.lastIndexOf('.') + 1);
  if (OPAQUE.test(name)) return '{}any';
  const known = fullNames.get(name);
  if (known && known !== fullName) throw new Error(`${known} and ${fullName} share a name.`);
  if (known || SPECIAL[name]) return SPECIAL[name] ?? name;
  fullNames.set(name, fullName);
  const fields = Object.entries((definitions[fullName] as Schema).properties ?? {});
  structs.set(name, Object.fromEntries(fields.map(([key, field]) => [key, typeOf(field)])));
  return name;
}

for (const root of ROOTS) define(`io.k8s.api.${root}`);
const lines = [...structs.keys()].sort().map((name) => `  "${name}": ${JSON.stringify(structs.get(name))}`);
writeFileSync(new URL('../../src/kubernetes/types.json', import.meta.url), `{\n${lines.join(',\n')}\n}\n`);
console.log(`Wrote ${structs.size} types of Kubernetes ${version.major}.${version.minor}.`);
