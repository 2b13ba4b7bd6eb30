import { compareQuantities } from '../../kubernetes/quantity.ts';
import type { Manifest } from '../../model/build.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { listAt, stringAt, valueAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { type Claim, claimsOf, providerOf } from '../facts/claims.ts';
import { databaseField, databaseOf, migratesPostgres } from '../facts/database.ts';
import { manifestsBeside } from '../facts/estate.ts';
import { EDA_URL } from '../facts/examples.ts';
import { firstWritten, runs, setting, specRef, written, writtenText } from '../facts/spec.ts';

/** Disks that one node mounts at a time, by provisioner or by the usual names of their classes. */
const BLOCK =
  /\b(?:ebs|gp[23]|io[12]|rbd|block|cinder|pd\.csi|gce-pd|rwo|disk|azuredisk|managed-(?:csi|premium)|hcloud|hetzner|dobs|topolvm|lvm|iscsi|mayastor)\b/;
/** Others that also hand out an empty file system which only root may write to. */
const ROOT_OWNED = /\b(?:longhorn|vsphere|thin|cephfs|ceph-filesystem|linstor|piraeus|zfs)\b/;
const WORLD_WRITABLE = /local-path|hostpath|\bnfs\b/;

function staticVolumes({ estate, installation }: Subject, { className }: Claim): Manifest[] {
  const volumes = className ? manifestsBeside(estate, installation, 'PersistentVolume') : [];
  return volumes.filter(({ node }) => stringAt(node.value, ['spec', 'storageClassName']) === className);
}

const isRootOwned = (provider: string): boolean => BLOCK.test(provider) || ROOT_OWNED.test(provider);

/** The claim that a backup writes to: its own, or one that the repository supplies. */
function backupClaim({ installation, estate }: Subject): Pick<Claim, 'className' | 'classField'> | undefined {
  const name = writtenText(installation, 'backup_pvc');
  if (!name) return claimsOf(installation)[0];
  const supplied = manifestsBeside(estate, installation, 'PersistentVolumeClaim').find((each) => each.name === name);
  const className = stringAt(supplied?.node.value, ['spec', 'storageClassName']);
  return supplied && { className, classField: ['backup_pvc'] };
}

function backupProblems(subject: Subject): Problem[] {
  const { installation } = subject;
  const claim = backupClaim(subject);
  const isUnprivileged = /sclorg|rhel/.test(writtenText(installation, 'postgres_image') ?? 'sclorg');
  if (!claim || !isUnprivileged || runs(installation, 'eda', { before: '0.0.5' })) return [];
  if (!isRootOwned(providerOf(subject, claim).name)) return [];
  const message = `The backup's pod runs as UID 26 with no \`fsGroup\`. If this storage hands out volumes that only root may write to, as most disks do, it cannot create its directory and the backup fails. Give the volume to UID 26, or set \`postgres_image: postgres\` with \`postgres_image_version: "${databaseOf(installation).major}"\`, which runs as root.`;
  return [{ at: firstWritten(installation, claim.classField, ['deployment_name']), message }];
}

function permissionProblems(subject: Subject): Problem[] {
  const { installation, cluster, before } = subject;
  if (cluster.platform === 'openshift' || runs(installation, 'awx', { before: '2.13.0' })) return [];
  if (installation.resource.kind.endsWith('Backup')) return backupProblems(subject);
  // 2.13.0 does not write to its volume at all.
  if (runs(installation, 'awx', { before: '2.13.1' })) return [];
  const claim = claimsOf(installation).find(({ purpose }) => purpose === 'database');
  if (!claim || !databaseOf(installation).managed) return [];
  const initField = databaseField(installation, 'volumeInit');
  const hasInit = runs(installation, 'awx', { since: '2.15.0' }) || runs(installation, 'eda', { since: 'main' });
  const image = writtenText(installation, 'postgres_image');
  const isHandled =
    (hasInit && written(installation, ...initField)) ||
    written(installation, 'postgres_security_context_settings', 'runAsUser') === 0;
  if (isHandled || (image && !/sclorg|rhel/.test(image))) return [];
  const provider = providerOf(subject, claim).name;
  const upgrades = before !== undefined && migratesPostgres(before.installation, installation);
  if (!(isRootOwned(provider) || (upgrades && !WORLD_WRITABLE.test(provider)))) return [];
  const remedy = hasInit
    ? `Set ${code(`${initField.join('.')}: true`)}.`
    : `This release has no setting for it. Use ${installation.operator === 'awx' ? 'operator 2.15.0 or later with `postgres_data_volume_init: true`' : 'an external database'}, or storage that UID 26 can write to.`;
  return [
    {
      at: firstWritten(installation, claim.classField),
      message: `PostgreSQL runs as UID 26 with no \`fsGroup\`. If this storage hands out volumes that only root may write to, as most disks do, it cannot create its data directory and crashes${upgrades ? ', while the application is already scaled down for the upgrade' : ''}. ${remedy}`,
      fixes: hasInit
        ? setting('Let an init container prepare the volume', specRef(installation, ...initField), true)
        : undefined,
    },
  ];
}

export const postgresVolumePermissions: Rule = {
  id: 'postgres-volume-permissions',
  severity: 'warning',
  summary: 'The managed PostgreSQL, or a backup, may be unable to write to its volume.',
  explanation:
    'The image of AWX operator 2.13.0 and later, and of every EDA operator, runs as UID 26, and nothing changes the owner of a new volume. It is reported for storage that is known to hand out root-owned volumes, and for an upgrade to that image. OpenShift sets the owner itself.',
  link: 'https://github.com/ansible/awx-operator/issues/1770',
  bad: [
    { spec: 'postgres_storage_class: longhorn' },
    { kind: 'AWXBackup', spec: 'deployment_name: awx\nbackup_storage_class: longhorn' },
    { kind: 'EDA', spec: `${EDA_URL}\ndatabase:\n  postgres_storage_class: gp3` },
  ],
  good: [
    { spec: 'postgres_storage_class: longhorn\npostgres_data_volume_init: true' },
    { spec: 'postgres_storage_class: local-path' },
  ],
  check: permissionProblems,
};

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
        : setting('Ask for ReadWriteOnce', specRef(installation, ...mode), 'ReadWriteOnce'),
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
