import type { Rule } from '../../model/rule.ts';

export const OPERATOR_RULES: readonly Rule[] = [];
