import type { Rule } from '../../model/rule.ts';

export const CLUSTER_RULES: readonly Rule[] = [];
