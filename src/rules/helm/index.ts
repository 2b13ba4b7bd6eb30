import type { Rule } from '../../model/rule.ts';

export const HELM_RULES: readonly Rule[] = [];
