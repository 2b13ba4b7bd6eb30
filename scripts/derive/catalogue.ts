// Derives src/catalogue/catalogue.json from the CRDs of every release. It keeps facts only, and no descriptions.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { parse } from 'yaml';
import { type CatalogueFile, type Shape, type Span, withParts } from '../../src/catalogue/format.ts';
import type { Operator } from '../../src/model/build.ts';
import { RELEASES } from '../../src/model/releases.ts';
import { listAt, mapAt, stringAt, type ValueMap } from '../../src/model/value.ts';
import { type Facts, factsOf } from './crd-facts.ts';

const OUTPUT = new URL('../../src/catalogue/catalogue.json', import.meta.url);
const CRD_LIST = 'config/crd/kustomization.yaml';

/** The Ansible roles that act on each kind. */
const ROLES: Readonly<Record<string, readonly string[]>> = {
  AWX: ['awx', 'installer'],
  EDA: ['eda', 'postgres', 'redis', 'common'],
  MeshIngress: ['mesh_ingress'],
  Backup: ['backup'],
  Restore: ['restore'],
};

interface History {
  readonly apiVersion: string;
  readonly resource: Span[];
  readonly fields: Record<string, Span[]>;
}

const kinds: Record<string, History> = {};
const schemas = new Map<string, number>();

function git(checkout: string, ...args: string[]): string {
  return execFileSync('git', ['-C', checkout, ...args], { encoding: 'utf8', maxBuffer: 1 << 26 }).trim();
}

/** One release in one clone. */
interface Tag {
  readonly checkout: string;
  readonly release: string;
}

function yamlAt({ checkout, release }: Tag, path: string): ValueMap {
  return parse(git(checkout, 'show', `${release}:${path}`), { version: '1.1', uniqueKeys: false }) ?? {};
}

function filesAt({ checkout, release }: Tag, ...folders: string[]): string[] {
  return git(checkout, 'ls-tree', '-r', '--name-only', release, ...folders).split('\n');
}

/** The CRDs that a release installs. Some releases have stale ones lying beside them. */
function crdsAt(tag: Tag): ValueMap[] {
  const files = filesAt(tag, 'config/crd', 'deploy/crds');
  const paths = files.includes(CRD_LIST)
    ? listAt(yamlAt(tag, CRD_LIST), ['resources']).map((path) => `config/crd/${path}`)
    : files.filter((path) => path.endsWith('_crd.yaml'));
  return paths.map((path) => yamlAt(tag, path));
}

/** Where a CRD keeps unknown fields, they reach Ansible, and so override any variable that a role leaves open. */
function roleVariables(tag: Tag, kind: string): string[] {
  const roles = ROLES[kind.replace(/^(?:AWX|EDA)(?=.)/, '')] ?? [];
  const files = filesAt(tag, ...roles.map((role) => `roles/${role}`));
  return files
    .filter((path) => path.endsWith('/defaults/main.yml'))
    .flatMap((path) => Object.keys(yamlAt(tag, path)))
    .filter((name) => !name.startsWith('_'));
}

function store(facts: Facts): number {
  const text = JSON.stringify(withParts(facts, store));
  if (!schemas.has(text)) schemas.set(text, schemas.size);
  return schemas.get(text) ?? 0;
}

/** Notes what `release` has, which is nothing if `facts` is undefined. */
function extend(spans: Span[], release: string, facts: Facts | undefined): void {
  const schema = facts && store(facts);
  const open = spans.at(-1)?.before ? undefined : spans.at(-1);
  if (open?.schema === schema) return;
  if (open) spans.splice(-1, 1, { ...open, before: release });
  if (schema !== undefined) spans.push({ schema, since: release });
}

function record(crd: ValueMap, tag: Tag): void {
  const { release } = tag;
  const kind = stringAt(crd, ['spec', 'names', 'kind']) ?? '';
  const versions = listAt(crd, ['spec', 'versions']);
  const apiVersion = `${stringAt(crd, ['spec', 'group'])}/${stringAt(versions, [0, 'name'])}`;
  kinds[kind] ??= { apiVersion, resource: [], fields: {} };
  const history = kinds[kind];
  if (versions.length !== 1 || history.apiVersion !== apiVersion) {
    throw new Error(`${kind} changes its API version in ${release}, and the catalogue holds one for each kind`);
  }
  // CRDs of the retired v1beta1 form hold their schema elsewhere, and keep every unknown field.
  const retired = crd.apiVersion === 'apiextensions.k8s.io/v1beta1';
  const root = mapAt(crd, ['spec', ...(retired ? ['validation'] : ['versions', 0, 'schema']), 'openAPIV3Schema']);
  const open = retired && { keepsUnknown: true };
  const { properties: declared, ...spec } = { ...factsOf(mapAt(root, ['properties', 'spec'])), ...open };
  const variables = spec.keepsUnknown ? roleVariables(tag, kind) : [];
  const fields: Record<string, Facts> = {
    ...Object.fromEntries(variables.map((name) => [name, { undeclared: true }])),
    ...declared,
  };
  extend(history.resource, release, { ...factsOf({ ...root, properties: undefined }), ...open, properties: { spec } });
  for (const name of new Set([...Object.keys(history.fields), ...Object.keys(fields)])) {
    history.fields[name] ??= [];
    extend(history.fields[name], release, fields[name]);
  }
}

function derive(operator: Operator, checkout: string): void {
  const tags = git(checkout, 'tag').split('\n');
  const unlisted = tags.filter((tag) => /^\d+\.\d+\.\d+$/.test(tag) && !RELEASES[operator].includes(tag));
  if (unlisted.length)
    throw new Error(`add ${unlisted.join(', ')} to the ${operator} releases in src/model/releases.ts`);
  for (const tag of RELEASES[operator].map((release) => ({ checkout, release }))) {
    for (const crd of crdsAt(tag)) record(crd, tag);
  }
}

/** One field or schema to a line, so that a new release makes a readable diff. */
function format(file: CatalogueFile): string {
  const lines = (value: unknown, depth: number): string => {
    if (depth === 0 || typeof value !== 'object' || !value || Array.isArray(value)) return JSON.stringify(value);
    const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
    return `{\n${entries.map(([key, item]) => `"${key}":${lines(item, depth - 1)}`).join(',\n')}\n}`;
  };
  const rows = file.schemas.map((schema) => JSON.stringify(schema)).join(',\n');
  return `{\n"edaMain":"${file.edaMain}",\n"kinds":${lines(file.kinds, 3)},\n"schemas":[\n${rows}\n]\n}\n`;
}

const [awx, eda] = process.argv.slice(2);
try {
  if (!awx || !eda)
    throw new Error('usage: npm run derive:catalogue -- <awx-operator clone> <eda-server-operator clone>');
  derive('awx', awx);
  derive('eda', eda);
  const table = [...schemas.keys()].map((text): Shape<number> => JSON.parse(text));
  writeFileSync(OUTPUT, format({ edaMain: git(eda, 'rev-parse', 'main'), kinds, schemas: table }));
  console.log(`Wrote ${Object.keys(kinds).length} kinds and ${table.length} distinct schemas.`);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2;
}
