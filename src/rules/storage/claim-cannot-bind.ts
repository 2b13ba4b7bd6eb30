import { compareQuantities } from '../../kubernetes/quantity.ts';
import type { Manifest } from '../../model/build.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { listAt, stringAt, valueAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { type Claim, claimsOf, providerOf } from '../facts/claims.ts';
import { databaseOf, migratesPostgres } from '../facts/database.ts';
import { manifestsBeside } from '../facts/estate.ts';
import { firstWritten, fixSetting, specRef, written } from '../facts/spec.ts';
import { BLOCK } from './provisioners.ts';

function staticVolumes({ estate, installation }: Subject, { className }: Claim): Manifest[] {
  const volumes = className ? manifestsBeside(estate, installation, 'PersistentVolume') : [];
  return volumes.filter(({ node }) => stringAt(node.value, ['spec', 'storageClassName']) === className);
}

function sharingProblems(subject: Subject, claim: Claim): Problem[] {
  const { installation } = subject;
  if (claim.accessMode !== 'ReadWriteMany') return [];
  const { name, isCertain } = providerOf(subject, claim);
  if (!(BLOCK.test(name) || name.includes('local-path'))) return [];
  const mode = ['projects_storage_access_mode'];
  return [
    {
      at: firstWritten(installation, mode, claim.classField, ['projects_persistence']),
      restsOn: [specRef(installation, ...mode), specRef(installation, ...claim.classField)],
      severity: isCertain && BLOCK.test(name) ? 'error' : 'warning',
      message: `The projects claim asks for ReadWriteMany${written(installation, ...mode) ? '' : ' by default'}, which ${code(name)} does not offer, so the claim and the pods stay Pending. Use shared storage, or set \`projects_storage_access_mode: ReadWriteOnce\` if all pods run on one node.`,
      // On several nodes, a disk that only one may mount would be the next failure.
      fixes: BLOCK.test(name)
        ? undefined
        : fixSetting('Ask for ReadWriteOnce', specRef(installation, ...mode), 'ReadWriteOnce'),
    },
  ];
}

function bindingProblems(subject: Subject, claim: Claim, volumes: readonly Manifest[]): Problem[] {
  const { installation, before } = subject;
  const provider = providerOf(subject, claim);
  if (provider.isCertain && !provider.name.endsWith('no-provisioner')) return [];
  const fitting = volumes.filter(({ node }) => {
    const isLargeEnough =
      (compareQuantities(valueAt(node.value, ['spec', 'capacity', 'storage']), claim.size) ?? 0) >= 0;
    return isLargeEnough && listAt(node.value, ['spec', 'accessModes']).includes(claim.accessMode);
  });
  const at = specRef(installation, ...claim.classField);
  const premise = `Unless ${code(claim.className)} also has a provisioner,`;
  if (!fitting.length) {
    const message = `The ${claim.purpose} claim asks for ${code(claim.size)} with ${code(claim.accessMode)}, and no PersistentVolume of its class in the repository offers both. ${premise} it stays Pending. Make the volume and the claim agree.`;
    const mode = claim.purpose === 'projects' ? [specRef(installation, 'projects_storage_access_mode')] : [];
    return [{ at, message, severity: 'warning', restsOn: [specRef(installation, ...claim.sizeField), ...mode] }];
  }
  if (claim.purpose !== 'database' || !before || !migratesPostgres(before.installation, installation)) return [];
  const held = new Set(
    before.installation.build.manifests.filter(({ kind }) => kind === 'PersistentVolume').map(({ name }) => name),
  );
  if (fitting.length > 1 || fitting.some(({ name }) => !held.has(name))) return [];
  const message = `The upgrade claims a second volume for PostgreSQL ${databaseOf(installation).major}, but the only PersistentVolume of this class holds the old database. ${premise} the new pod stays Pending while the application is scaled down. Add a second PersistentVolume.`;
  return [{ at, message, severity: 'warning', variant: 'upgrade' }];
}

const STATIC = 'postgres_storage_class: manual';

const volume = (size: string): Record<string, string> => ({
  'volume.yaml': `apiVersion: v1
kind: PersistentVolume
metadata: {name: database}
spec:
  storageClassName: manual
  accessModes: [ReadWriteOnce]
  capacity: {storage: ${size}}
  hostPath: {path: /srv/database}
`,
});

const LOCAL_PROJECTS = 'projects_persistence: true\nprojects_storage_class: local-path';

export const claimCannotBind: Rule = {
  id: 'claim-cannot-bind',
  severity: 'error',
  summary: 'A volume that the operator claims cannot be provided.',
  explanation:
    "The projects claim asks for ReadWriteMany by default, which disks and the local-path provisioner do not offer. A class with hand-made volumes needs one that is large enough, has the claim's access mode and is free, and a PostgreSQL upgrade needs a second one. It is an error only where the repository shows the provisioner.",
  link: 'https://github.com/ansible/awx-operator/issues/1772',
  bad: [
    { spec: LOCAL_PROJECTS },
    { spec: STATIC, files: volume('2Gi') },
    { spec: STATIC, files: volume('8Gi'), before: { release: '2.12.2', spec: STATIC, files: volume('8Gi') } },
  ],
  good: [
    { spec: `${LOCAL_PROJECTS}\nprojects_storage_access_mode: ReadWriteOnce` },
    { spec: STATIC, files: volume('8Gi') },
  ],
  check: (subject) =>
    claimsOf(subject.installation).flatMap((claim) => {
      const volumes = staticVolumes(subject, claim);
      return volumes.length ? bindingProblems(subject, claim, volumes) : sharingProblems(subject, claim);
    }),
};
