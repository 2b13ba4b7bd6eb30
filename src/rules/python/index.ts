import type { Rule } from '../../model/rule.ts';

export const PYTHON_RULES: readonly Rule[] = [];
