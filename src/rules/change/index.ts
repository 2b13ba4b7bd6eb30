import type { Rule } from '../../model/rule.ts';
import { changeIgnored } from './change-ignored.ts';
import { databaseChanged } from './database-changed.ts';
import { downgrade } from './downgrade.ts';
import { encryptionKeyChanged } from './encryption-key-changed.ts';
import { installationDeleted } from './installation-deleted.ts';
import { installationMoved } from './installation-moved.ts';
import { operatorSelectorChanged } from './operator-selector-changed.ts';
import { postgresUpgrade } from './postgres-upgrade.ts';
import { releaseLosesData } from './release-loses-data.ts';
import { staleCrds } from './stale-crds.ts';
import { storageChanged } from './storage-changed.ts';
import { doubtingTheBase } from './unapplied.ts';

/** Rules that compare an installation with its state at the merge base. */
export const CHANGE_RULES: readonly Rule[] = [
  installationMoved,
  installationDeleted,
  encryptionKeyChanged,
  databaseChanged,
  storageChanged,
  downgrade,
  releaseLosesData,
  postgresUpgrade,
  staleCrds,
  operatorSelectorChanged,
  changeIgnored,
].map(doubtingTheBase);
