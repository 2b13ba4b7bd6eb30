import type { Rule } from '../model/rule.ts';
import { brokenBuild } from './broken-build.ts';
import { BUILD_RULES } from './build/index.ts';
import { CHANGE_RULES } from './change/index.ts';
import { CLUSTER_RULES } from './cluster/index.ts';
import { HELM_RULES } from './helm/index.ts';
import { KNOWN_RULES } from './known/index.ts';
import { OBJECTS_RULES } from './objects/index.ts';
import { OPERATOR_RULES } from './operator/index.ts';
import { PYTHON_RULES } from './python/index.ts';
import { SCHEMA_RULES } from './schema/index.ts';

/** Every rule that is written in TypeScript, in the order of the pipeline. The rest are in policies/. */
export const RULES: readonly Rule[] = [
  brokenBuild,
  ...BUILD_RULES,
  ...HELM_RULES,
  ...SCHEMA_RULES,
  ...OPERATOR_RULES,
  ...OBJECTS_RULES,
  ...PYTHON_RULES,
  ...KNOWN_RULES,
  ...CHANGE_RULES,
  ...CLUSTER_RULES,
];
