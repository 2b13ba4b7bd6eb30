import type { Cluster, ClusterClass } from '../../model/cluster.ts';
import type { Installation } from '../../model/installation.ts';
import { isApplication } from '../../model/installation.ts';
import { memoized } from '../../model/memo.ts';
import type { Subject } from '../../model/rule.ts';
import { type Path, stringAt, type Value } from '../../model/value.ts';
import { databaseField, databaseOf } from './database.ts';
import { manifestsBeside } from './estate.ts';
import { runs, written, writtenText } from './spec.ts';

/** A volume that the operator claims, and the fields that shape it. */
export interface Claim {
  readonly purpose: 'database' | 'projects' | 'metrics' | 'backup';
  readonly classField: Path;
  readonly sizeField: Path;
  /** Undefined stands for the cluster's default class. */
  readonly className: string | undefined;
  readonly size: Value;
  readonly accessMode: string;
}

/** Worked out from the spec, so that releases and kinds which are not rendered have them too. */
export const claimsOf = memoized((installation: Installation): readonly Claim[] => {
  const claim = (
    purpose: Claim['purpose'],
    classField: Path,
    sizeField: Path,
    size: string,
    accessMode = 'ReadWriteOnce',
  ): Claim => ({
    purpose,
    classField,
    sizeField,
    className: writtenText(installation, ...classField),
    size: written(installation, ...sizeField) ?? size,
    accessMode,
  });
  const wants = (flag: string, existing: string): boolean =>
    written(installation, flag) === true && !written(installation, existing);
  const { kind } = installation.resource;
  const claims: Claim[] = [];
  if (isApplication(installation) && databaseOf(installation).managed !== false) {
    const size = [...databaseField(installation, 'storage'), 'requests', 'storage'];
    claims.push(claim('database', databaseField(installation, 'storageClass'), size, '8Gi'));
  }
  if (kind === 'AWX' && wants('projects_persistence', 'projects_existing_claim')) {
    const mode = writtenText(installation, 'projects_storage_access_mode') ?? 'ReadWriteMany';
    claims.push(claim('projects', ['projects_storage_class'], ['projects_storage_size'], '8Gi', mode));
  }
  if (
    kind === 'AWX' &&
    runs(installation, 'awx', { since: '2.14.0' }) &&
    wants('metrics_utility_enabled', 'metrics_utility_pvc_claim')
  ) {
    claims.push(
      claim('metrics', ['metrics_utility_pvc_claim_storage_class'], ['metrics_utility_pvc_claim_size'], '5Gi'),
    );
  }
  if (kind.endsWith('Backup') && !written(installation, 'backup_pvc')) {
    claims.push(claim('backup', ['backup_storage_class'], ['backup_storage_requirements'], '5Gi'));
  }
  return claims;
});

/** The class that each platform gives a claim which names none. */
const DEFAULT_CLASSES: ReadonlyMap<string, string> = new Map([
  ['k3s', 'local-path'],
  ['kind', 'local-path'],
  ['eks', 'gp2'],
  ['aks', 'managed-csi'],
  ['gke', 'standard-rwo'],
]);

export function classInFacts(
  { storageClasses }: Cluster,
  { className }: Pick<Claim, 'className'>,
): ClusterClass | undefined {
  return storageClasses?.find(({ name, isDefault }) => (className ? name === className : isDefault));
}

/** What provides a claim's volume: the provisioner where the repository shows it, or else the class's name as a hint. */
export function providerOf(
  { cluster, estate, installation }: Subject,
  claim: Pick<Claim, 'className'>,
): { name: string; isCertain: boolean } {
  const defined = manifestsBeside(estate, installation, 'StorageClass').find(({ name }) => name === claim.className);
  const driver = classInFacts(cluster, claim)?.driver ?? stringAt(defined?.node.value, ['provisioner']);
  return {
    name: driver ?? claim.className ?? DEFAULT_CLASSES.get(cluster.platform) ?? '',
    isCertain: driver !== undefined,
  };
}
