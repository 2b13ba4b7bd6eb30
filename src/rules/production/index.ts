import type { Rule } from '../../model/rule.ts';

export const PRODUCTION_RULES: readonly Rule[] = [];
