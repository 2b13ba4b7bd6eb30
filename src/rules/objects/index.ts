import type { Rule } from '../../model/rule.ts';

export const OBJECTS_RULES: readonly Rule[] = [];
