import { DNS_SUBDOMAIN } from '../../kubernetes/names.ts';
import type { Manifest } from '../../model/build.ts';
import type { Installation } from '../../model/installation.ts';
import { nodeAt, type Ref } from '../../model/node.ts';
import { hasTemplateMarks } from '../../model/placeholder.ts';
import type { Fix, Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { didYouMean } from '../../model/spelling.ts';
import { isList, isMap, listAt, mapAt, type Path, stringAt, type Value } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { parseYaml } from '../../yaml/parse.ts';
import { spellingOf } from '../../yaml/resolve.ts';
import { inSameNamespace } from '../facts/estate.ts';
import { PINNED_IMAGE, secretFile, withKustomization } from '../facts/examples.ts';
import { secretFor } from '../facts/secrets.ts';
import { isApplication, metadataRef, setting, written } from '../facts/spec.ts';
import { sourceOf, workloadsOf } from '../facts/workloads.ts';

interface Reference {
  readonly kind: string;
  readonly name: string;
  readonly at: Ref;
  /** The operator looks for this name without being told to. */
  readonly isImplicit?: boolean;
}

function kindNamedBy(field: string): string | undefined {
  if (/_secrets?$/.test(field)) return 'Secret';
  return /(?:existing_claim|backup_pvc|pvc_claim)$/.test(field) ? 'PersistentVolumeClaim' : undefined;
}

/** The objects that fields of the spec name. */
function namedInSpec({ resource }: Installation): Reference[] {
  const found: Reference[] = [];
  const visit = (value: Value | undefined, path: Path, field: string): void => {
    if (isList(value)) for (const [index, item] of value.entries()) visit(item, [...path, index], field);
    else if (isMap(value) && path.length < 4) for (const key in value) visit(value[key], [...path, key], key);
    else if (typeof value === 'string' && value) {
      const kind = kindNamedBy(field);
      if (kind && !hasTemplateMarks(value)) found.push({ kind, name: value, at: { root: resource.node, path } });
    }
  };
  visit(mapAt(resource.node.value, ['spec']), ['spec'], '');
  return found;
}

const SOURCES: readonly (readonly [string, Path])[] = [
  ['Secret', ['secret', 'secretName']],
  ['ConfigMap', ['configMap', 'name']],
  ['PersistentVolumeClaim', ['persistentVolumeClaim', 'claimName']],
  ['Secret', ['valueFrom', 'secretKeyRef', 'name']],
  ['ConfigMap', ['valueFrom', 'configMapKeyRef', 'name']],
];

/** The objects that pasted volumes and variables name. */
function namedInPods(subject: Subject): Reference[] {
  return workloadsOf(subject).flatMap(({ object, podPath, pod }) => {
    const lists = [['volumes'], ...listAt(pod, ['containers']).map((_, index) => ['containers', index, 'env'])];
    return lists.flatMap((list) =>
      listAt(pod, list).flatMap((item, index) =>
        SOURCES.flatMap(([kind, path]) => {
          const name = stringAt(item, path);
          const at = name && sourceOf(object, [...podPath, ...list, index, ...path]);
          return name && at && at.path.length > 2 ? [{ kind, name, at }] : [];
        }),
      ),
    );
  });
}

function byDefaultName(installation: Installation): Reference[] {
  const secrets = isApplication(installation)
    ? (['admin', 'encryption', 'database'] as const).map((role) => secretFor(installation, role))
    : [];
  return secrets
    .filter(({ generated }) => generated)
    .map(({ name }) => ({ kind: 'Secret', name, at: metadataRef(installation, 'name'), isImplicit: true }));
}

const HASH = /-[2456789bcdfghkmt]{10}$/;
const nameAsWritten = ({ node }: Manifest): string =>
  spellingOf({ root: node, path: ['metadata', 'name'] })?.replace(/["']/g, '') ?? '';

function hashFixes(manifest: Manifest, name: string): Fix[] {
  const source = nodeAt(manifest.node, ['metadata', 'name'])?.origin.source;
  const root = source && parseYaml(source, 'kustomize').documents[0];
  const key = manifest.kind === 'Secret' ? 'secretGenerator' : 'configMapGenerator';
  const index = listAt(root?.value, [key]).findIndex((generator) => stringAt(generator, ['name']) === name);
  if (!root || index < 0) return [];
  return setting('Turn off the name hash', { root, path: [key, index, 'options', 'disableNameSuffixHash'] }, true)();
}

function missedObject(
  { kind, name, at, isImplicit }: Reference,
  installation: Installation,
  objects: readonly Manifest[],
  taken: ReadonlySet<string>,
): Problem[] {
  const ofKind = objects.filter((manifest) => manifest.kind === kind);
  const here = ofKind.filter((manifest) => inSameNamespace(manifest, installation.resource));
  if (here.some((manifest) => manifest.name === name) || (kind === 'Secret' && installation.secrets.has(name)))
    return [];
  const outcome =
    kind === 'Secret'
      ? 'It then fails, or generates a new password, key or empty database in its place.'
      : 'The pod that needs it does not start.';
  const lost = `The operator looks for ${kind} ${code(name)}`;
  const renamed = here.find((manifest) => manifest.name.replace(HASH, '') === name || nameAsWritten(manifest) === name);
  if (renamed) {
    const isHashed = HASH.test(renamed.name);
    const remedy = isHashed ? 'Set `disableNameSuffixHash: true` on the generator.' : 'Write the full name here.';
    const message = `${lost}, but kustomize renames it to ${code(renamed.name)} and does not update a custom resource. ${outcome} ${remedy}`;
    const fixes =
      isHashed || isImplicit ? () => hashFixes(renamed, name) : setting('Write the full name', at, renamed.name);
    return [{ at, message, fixes, variant: isImplicit ? name : undefined }];
  }
  if (isImplicit) return [];
  const elsewhere = ofKind.find((manifest) => manifest.name === name);
  if (elsewhere)
    return [
      {
        at,
        message: `${lost} in its own namespace, but the repository creates it in ${code(elsewhere.namespace)}. ${outcome} Move it.`,
      },
    ];
  const candidates = kind === 'Secret' ? [...installation.secrets.keys()] : here.map((manifest) => manifest.name);
  const meant = didYouMean(
    name,
    candidates.filter((candidate) => !taken.has(candidate)),
  );
  if (!meant) return [];
  return [
    {
      at,
      message: `${lost}, which is not in the repository. ${outcome} Did you mean ${code(meant)}?`,
      fixes: setting(`Write ${code(meant)}`, at, meant),
    },
  ];
}

const NAMED_KINDS: ReadonlySet<string> = new Set(['Secret', 'ConfigMap', 'PersistentVolumeClaim']);
const GENERATOR = `${PINNED_IMAGE}\nsecretGenerator:\n  - name: login\n    literals: [password=made-up]`;

export const referenceMisses: Rule = {
  id: 'reference-misses',
  severity: 'warning',
  summary: 'The spec names a Secret, ConfigMap or claim that the repository creates under another name or namespace.',
  explanation:
    'kustomize adds hashes, prefixes and suffixes to names, but does not update the fields of a custom resource. A Secret that is not found is often replaced by a generated one with no failure, which gives a different password, a new encryption key or an empty database. An object that is simply not in the repository is not reported.',
  bad: [
    withKustomization(GENERATOR, 'admin_password_secret: login'),
    { spec: 'admin_password_secret: admin-logn', files: secretFile('admin-login', 'password: made-up') },
  ],
  good: [
    withKustomization(`${GENERATOR}\n    options: {disableNameSuffixHash: true}`, 'admin_password_secret: login'),
    { spec: 'admin_password_secret: made-by-hand' },
  ],
  check(subject) {
    const { installation } = subject;
    const objects = installation.build.manifests.filter(({ kind }) => NAMED_KINDS.has(kind));
    if (!objects.length && !installation.secrets.size) return [];
    const references = [...namedInSpec(installation), ...namedInPods(subject), ...byDefaultName(installation)];
    const taken = new Set(references.map(({ name }) => name));
    return references.flatMap((reference) => missedObject(reference, installation, objects, taken));
  },
};

/** The installer's last step edits these Secrets by name, unless it is told to leave them to the garbage collector. */
const EDITED_LAST = /^(?:admin_password|secret_key|postgres_configuration|broadcast_websocket)_secret$/;

export const notASecretName: Rule = {
  id: 'not-a-secret-name',
  severity: 'error',
  summary: 'A field that takes the name of a Secret holds something else.',
  explanation:
    'Fields that end in `_secret` take the name of a Secret, never the password or key itself. No Secret can have capitals, spaces or most punctuation in its name. If the value is a real password, change it, as it is now in Git.',
  link: 'https://github.com/ansible/awx-operator/issues/158',
  bad: [{ spec: 'admin_password_secret: Made-Up-Passw0rd' }],
  good: [{ spec: 'admin_password_secret: admin-login' }],
  check: ({ installation }) =>
    namedInSpec(installation)
      .filter(({ kind, name }) => kind === 'Secret' && DNS_SUBDOMAIN.flaw(name.trim()))
      .map(({ at }) => {
        const fails =
          installation.resource.kind === 'AWX' &&
          EDITED_LAST.test(String(at.path[1])) &&
          written(installation, 'garbage_collect_secrets') !== true;
        const outcome = fails
          ? 'The operator generates a value of its own, and then fails in its last step.'
          : 'The operator finds no such Secret.';
        // The value is not quoted, as it may well be a password.
        const message = `This field takes the name of a Secret, and no Secret can have this name. ${outcome} Put the value in a Secret, and name that here.`;
        return { at, message, severity: fails ? 'error' : 'warning' };
      }),
};
