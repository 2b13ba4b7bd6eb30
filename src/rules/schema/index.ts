import type { Rule } from '../../model/rule.ts';

export const SCHEMA_RULES: readonly Rule[] = [];
