import type { Rule } from '../../model/rule.ts';
import { changeIgnored } from './ignored.ts';
import { installationDeleted, installationMoved } from './lifecycle.ts';
import { operatorSelectorChanged } from './operator-selector.ts';
import { downgrade, postgresUpgrade, releaseLosesData } from './releases.ts';
import { databaseChanged, encryptionKeyChanged } from './secrets.ts';
import { staleCrds } from './stale-crds.ts';
import { storageChanged } from './storage.ts';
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
