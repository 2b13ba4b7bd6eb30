import type { Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { stringAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { EDA_URL } from '../examples/parts.ts';
import { type Claim, claimsOf, providerOf } from '../facts/claims.ts';
import { databaseField, databaseOf, migratesPostgres } from '../facts/database.ts';
import { manifestsBeside } from '../facts/estate.ts';
import { firstWritten, fixSetting, runs, specRef, written, writtenText } from '../facts/spec.ts';
import { isRootOwned, WORLD_WRITABLE } from './provisioners.ts';

/** The PostgreSQL images that run as UID 26. */
const UNPRIVILEGED_IMAGE = /sclorg|rhel/;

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
  const isUnprivileged = UNPRIVILEGED_IMAGE.test(writtenText(installation, 'postgres_image') ?? 'sclorg');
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
  if (isHandled || (image && !UNPRIVILEGED_IMAGE.test(image))) return [];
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
        ? fixSetting('Let an init container prepare the volume', specRef(installation, ...initField), true)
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
