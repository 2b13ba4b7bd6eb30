import type { Rule } from '../../model/rule.ts';

export const KNOWN_RULES: readonly Rule[] = [];
