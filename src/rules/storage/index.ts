import type { Rule } from '../../model/rule.ts';
import { claimCannotBind } from './claim-cannot-bind.ts';
import { databaseHostMismatch } from './database-host-mismatch.ts';
import { databaseSecretInvalid } from './database-secret-invalid.ts';
import { databaseSecretUnused } from './database-secret-unused.ts';
import { postgresVolumePermissions } from './postgres-volume-permissions.ts';

/** The database and the volumes. */
export const STORAGE_RULES: readonly Rule[] = [
  databaseHostMismatch,
  databaseSecretUnused,
  databaseSecretInvalid,
  postgresVolumePermissions,
  claimCannotBind,
];
