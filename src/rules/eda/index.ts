import type { Rule } from '../../model/rule.ts';

export const EDA_RULES: readonly Rule[] = [];
