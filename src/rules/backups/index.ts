import type { Rule } from '../../model/rule.ts';
import { backupMissesDatabase } from './backup-misses-database.ts';
import { backupNeedsSecret } from './backup-needs-secret.ts';
import { backupPodNotPlaced } from './backup-pod-not-placed.ts';
import { restoreOverwrites } from './restore-overwrites.ts';
import { unknownTarget } from './unknown-target.ts';

/** Backups and restores, with the installations that they act on. */
export const BACKUP_RULES: readonly Rule[] = [
  unknownTarget,
  backupNeedsSecret,
  backupMissesDatabase,
  backupPodNotPlaced,
  restoreOverwrites,
];
