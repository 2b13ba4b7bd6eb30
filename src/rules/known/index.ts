import type { Rule } from '../../model/rule.ts';
import { ingressMissesService } from './annotations.ts';
import {
  backupMissesDatabase,
  backupNeedsSecret,
  backupPodNotPlaced,
  restoreOverwrites,
  unknownTarget,
} from './backups.ts';
import { appliedTwice, installationsClash, nodePortTaken } from './clashes.ts';
import { databaseHostMismatch, databaseSecretUnused } from './database-secret.ts';
import { databaseSecretInvalid } from './database-values.ts';
import { kubevirtDiscovery } from './kubevirt.ts';
import { operatorImageMismatch, sidecarImageGone } from './operator-images.ts';
import { operatorNotPlaced, outsideOperatorNamespace } from './operator-placement.ts';
import { passwordBreaksShell } from './passwords.ts';
import { referenceMisses } from './references.ts';
import { notASecretName } from './secret-names.ts';
import { wrongSecretType } from './secret-types.ts';
import { settingNeedsList, urlWithoutScheme } from './settings.ts';
import { claimCannotBind, postgresVolumePermissions } from './volumes.ts';

/** Failures known from the operators' trackers and source that need more than one resource's fields to see. */
export const KNOWN_RULES: readonly Rule[] = [
  operatorImageMismatch,
  sidecarImageGone,
  operatorNotPlaced,
  outsideOperatorNamespace,
  kubevirtDiscovery,
  notASecretName,
  referenceMisses,
  wrongSecretType,
  passwordBreaksShell,
  urlWithoutScheme,
  settingNeedsList,
  ingressMissesService,
  databaseHostMismatch,
  databaseSecretUnused,
  databaseSecretInvalid,
  postgresVolumePermissions,
  claimCannotBind,
  nodePortTaken,
  installationsClash,
  appliedTwice,
  unknownTarget,
  backupNeedsSecret,
  backupMissesDatabase,
  backupPodNotPlaced,
  restoreOverwrites,
];
