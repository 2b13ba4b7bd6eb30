import type { Rule } from '../../model/rule.ts';

export const CHANGE_RULES: readonly Rule[] = [];
