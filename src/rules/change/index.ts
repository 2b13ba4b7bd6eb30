import type { Rule } from '../../model/rule.ts';
import { changeIgnored } from './ignored.ts';
import { installationDeleted, installationMoved } from './lifecycle.ts';
import { downgrade, postgresUpgrade, releaseLosesData } from './releases.ts';
import { databaseChanged, encryptionKeyChanged } from './secrets.ts';
import { staleCrds } from './stale-crds.ts';
import { storageChanged } from './storage.ts';

/** A resource that the API server refused was never applied, so the merge base may not show what is running. */
function doubtingRefusedBase(rule: Rule): Rule {
  const { check } = rule;
  if (!check) return rule;
  return {
    ...rule,
    check(subject) {
      const { admission, installation } = subject.before ?? {};
      const wasRefused =
        installation?.operator === 'awx' &&
        admission?.problems.some(({ severity }) => !severity) &&
        admission.refused.length;
      return wasRefused ? check(subject).map((problem) => ({ ...problem, severity: 'warning' })) : check(subject);
    },
  };
}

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
  changeIgnored,
].map(doubtingRefusedBase);
