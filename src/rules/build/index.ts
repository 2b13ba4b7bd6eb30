import type { Rule } from '../../model/rule.ts';

export const BUILD_RULES: readonly Rule[] = [];
