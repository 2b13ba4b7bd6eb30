import { NAME_HASH } from '../../build/kustomize/name-hash.ts';
import type { Manifest } from '../../model/build.ts';
import { type Fix, fix, setTo } from '../../model/fix.ts';
import type { Installation } from '../../model/installation.ts';
import { nodeAt } from '../../model/node.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule } from '../../model/rule.ts';
import { didYouMean } from '../../model/spelling.ts';
import { listAt, stringAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { parseYaml } from '../../yaml/parse.ts';
import { spellingOf } from '../../yaml/resolve.ts';
import { PINNED_IMAGE, secretFile, withKustomization } from '../examples/parts.ts';
import { inSameNamespace } from '../facts/estate.ts';
import { namedInSpec, type Reference, referencesOf } from '../facts/references.ts';
import { fixSetting, isUnusable } from '../facts/spec.ts';

const nameAsWritten = ({ node }: Manifest): string =>
  spellingOf({ root: node, path: ['metadata', 'name'] })?.replace(/["']/g, '') ?? '';

function hashFixes(manifest: Manifest, name: string): Fix[] {
  const source = nodeAt(manifest.node, ['metadata', 'name'])?.origin.source;
  const root = source && parseYaml(source, 'kustomize').documents[0];
  const key = manifest.kind === 'Secret' ? 'secretGenerator' : 'configMapGenerator';
  const index = listAt(root?.value, [key]).findIndex((generator) => stringAt(generator, ['name']) === name);
  if (!root || index < 0) return [];
  const at = { root, path: [key, index, 'options', 'disableNameSuffixHash'] };
  return [fix('Turn off the name hash', setTo(at, true))];
}

/** For a field, a key that marks a Secret as being meant for it. */
const TELLING_KEYS: ReadonlyMap<string, string> = new Map([
  ['admin_password_secret', 'password'],
  ['secret_key_secret', 'secret_key'],
  ['db_fields_encryption_secret', 'secret_key'],
  ['postgres_configuration_secret', 'host'],
  ['database_secret', 'host'],
  ['bundle_cacert_secret', 'bundle-ca.crt'],
  ['ldap_cacert_secret', 'ldap-ca.crt'],
  ['ldap_password_secret', 'ldap-password'],
]);

/** Nothing stands in for these. The operator may have created a claim that has one of its default names. */
function isIndispensable(field: string, name: string): boolean {
  return (
    /cacert_secret$|^ldap_password_secret$|claim$|^backup_pvc$/.test(field) && !/-(?:backup|projects)-claim$/.test(name)
  );
}

/** A kustomization that brings its own operator, and that nothing else deploys, is usually all there is. */
function isSelfContained({ build, operatorInstall }: Installation): boolean {
  return (
    build.tool === 'kustomize' &&
    !build.route?.length &&
    !build.gaps.length &&
    build.operators.some((each) => each === operatorInstall)
  );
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
  const renamed = here.find(
    (manifest) => manifest.name.replace(NAME_HASH, '') === name || nameAsWritten(manifest) === name,
  );
  if (renamed) {
    const isHashed = NAME_HASH.test(renamed.name);
    const remedy = isHashed ? 'Set `disableNameSuffixHash: true` on the generator.' : 'Write the full name here.';
    const message = `${lost}, but kustomize renames it to ${code(renamed.name)} and does not update a custom resource. ${outcome} ${remedy}`;
    const fixes =
      isHashed || isImplicit ? () => hashFixes(renamed, name) : fixSetting('Write the full name', at, renamed.name);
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
  const spare = (kind === 'Secret' ? [...installation.secrets.keys()] : here.map((manifest) => manifest.name)).filter(
    (candidate) => !taken.has(candidate),
  );
  const meant = didYouMean(name, spare);
  const absent = `${lost}, which is not in the repository.`;
  if (meant)
    return [
      {
        at,
        message: `${absent} ${outcome} Did you mean ${code(meant)}?`,
        fixes: fixSetting(`Write ${code(meant)}`, at, meant),
      },
    ];
  const field = String(at.path.at(-1));
  const fitting = here.find(
    (manifest) =>
      spare.includes(manifest.name) && installation.secrets.get(manifest.name)?.keys.has(TELLING_KEYS.get(field) ?? ''),
  );
  if (fitting)
    return [{ at, message: `${absent} ${outcome} ${code(fitting.name)} has the right keys, and nothing uses it.` }];
  return isIndispensable(field, name) && isSelfContained(installation)
    ? [{ at, message: `${absent} Unless something else creates it first, the operator cannot finish. Add it.` }]
    : [];
}

const NAMED_KINDS: ReadonlySet<string> = new Set(['Secret', 'ConfigMap', 'PersistentVolumeClaim']);

const GENERATOR = `${PINNED_IMAGE}\nsecretGenerator:\n  - name: login\n    literals: [password=made-up]`;

export const referenceMisses: Rule = {
  id: 'reference-misses',
  severity: 'warning',
  summary: 'The spec names a Secret, ConfigMap or claim that the operator will not find.',
  explanation:
    'kustomize adds hashes, prefixes and suffixes to names, but does not update the fields of a custom resource. A Secret that is not found is often replaced by a generated one with no failure, which gives a different password, a new encryption key or an empty database. An object that is simply not in the repository is reported only if the operator cannot do without it, and the kustomization holds everything else.',
  bad: [
    withKustomization(GENERATOR, 'admin_password_secret: login'),
    { spec: 'admin_password_secret: admin-logn', files: secretFile('admin-login', 'password: made-up') },
    { spec: 'admin_password_secret: admin', files: secretFile('first-login', 'password: made-up') },
    { spec: 'bundle_cacert_secret: company-ca' },
  ],
  good: [
    withKustomization(`${GENERATOR}\n    options: {disableNameSuffixHash: true}`, 'admin_password_secret: login'),
    { spec: 'admin_password_secret: made-by-hand' },
  ],
  check(subject) {
    const { installation } = subject;
    const objects = installation.build.manifests.filter(({ kind }) => NAMED_KINDS.has(kind));
    const references = objects.length ? referencesOf(subject) : namedInSpec(installation);
    const taken = new Set(references.map(({ name }) => name));
    return references
      .flatMap((reference) => missedObject(reference, installation, objects, taken))
      .filter(({ at }) => !isUnusable(subject, at));
  },
};
