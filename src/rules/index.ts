import type { Rule } from '../model/rule.ts';
import { BACKUP_RULES } from './backups/index.ts';
import { BUILD_RULES } from './build/index.ts';
import { CHANGE_RULES } from './change/index.ts';
import { CLASH_RULES } from './clashes/index.ts';
import { CLUSTER_RULES } from './cluster/index.ts';
import { HELM_RULES } from './helm/index.ts';
import { OBJECT_RULES } from './objects/index.ts';
import { OPERATOR_RULES } from './operator/index.ts';
import { OPERATOR_INSTALL_RULES } from './operator-install/index.ts';
import { PYTHON_RULES } from './python/index.ts';
import { SCHEMA_RULES } from './schema/index.ts';
import { SECRET_RULES } from './secrets/index.ts';
import { SETTING_RULES } from './settings/index.ts';
import { STORAGE_RULES } from './storage/index.ts';

/** Every rule that is written in TypeScript, in the order of the pipeline. The rest are in policies/. */
export const RULES: readonly Rule[] = [
  ...BUILD_RULES,
  ...HELM_RULES,
  ...SCHEMA_RULES,
  ...OPERATOR_RULES,
  ...OBJECT_RULES,
  ...PYTHON_RULES,
  ...OPERATOR_INSTALL_RULES,
  ...SECRET_RULES,
  ...SETTING_RULES,
  ...STORAGE_RULES,
  ...CLASH_RULES,
  ...BACKUP_RULES,
  ...CHANGE_RULES,
  ...CLUSTER_RULES,
];
