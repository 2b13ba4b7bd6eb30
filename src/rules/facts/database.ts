import type { Installation } from '../../model/installation.ts';
import { memoized } from '../../model/memo.ts';
import type { Path } from '../../model/value.ts';
import { type SecretInUse, secretFor, secretValue } from './secrets.ts';
import { runs } from './spec.ts';

export interface Database {
  readonly secret: SecretInUse;
  /** Whether the operator runs it. Undefined if the repository does not show that. */
  readonly managed: boolean | undefined;
  /** The PostgreSQL version of this release, and the name of its StatefulSet and Service. */
  readonly major: number;
  readonly service: string;
}

function majorOf(installation: Installation): number {
  if (runs(installation, 'awx', { before: '0.26.0' })) return 12;
  return runs(installation, 'awx', { since: '2.13.0' }) || runs(installation, 'eda', { since: 'main' }) ? 15 : 13;
}

function isManaged(secret: SecretInUse): boolean | undefined {
  if (secret.generated) return true;
  const type = secretValue(secret, 'type');
  if (type !== undefined) return type === 'managed';
  return secret.known?.complete && !secret.known.keys.has('type') ? false : undefined;
}

export const databaseOf = memoized((installation: Installation): Database => {
  const secret = secretFor(installation, 'database');
  const major = majorOf(installation);
  const service = `${installation.resource.name}-postgres${major > 12 ? `-${major}` : ''}`;
  return { secret, managed: isManaged(secret), major, service };
});

/** Whether going from one to the other copies the managed database to a newer PostgreSQL, on a new volume. */
export function migratesPostgres(before: Installation, after: Installation): boolean {
  const [old, current] = [databaseOf(before), databaseOf(after)];
  const bothKnown = before.release.certainty !== 'assumed' && after.release.certainty !== 'assumed';
  return bothKnown && current.major > old.major && old.managed !== false && current.managed !== false;
}

/** The name of the Service that a host stands for, if it is one in this namespace. */
export function serviceIn(host: string, { resource }: Installation): string | undefined {
  const [, service, namespace] = /^([^.]+)(?:\.([^.]+)(?:\.svc(?:\..+)?)?)?$/.exec(host) ?? [];
  return !namespace || namespace === (resource.namespace ?? namespace) ? service : undefined;
}

const DATABASE_FIELDS = {
  storageClass: { awx: ['postgres_storage_class'], eda: ['database', 'postgres_storage_class'] },
  storage: { awx: ['postgres_storage_requirements'], eda: ['database', 'storage_requirements'] },
  dataPath: { awx: ['postgres_data_path'], eda: ['database', 'postgres_data_path'] },
  volumeInit: { awx: ['postgres_data_volume_init'], eda: ['database', 'postgres_data_volume_init'] },
} as const;

/** The two operators keep the same settings in different places. */
export function databaseField({ operator }: Installation, name: keyof typeof DATABASE_FIELDS): Path {
  return DATABASE_FIELDS[name][operator];
}
