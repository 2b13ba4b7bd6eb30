import type { Rule } from '../../model/rule.ts';
import { FAILURE_RULES } from './failures.ts';
import { SILENT_RULES } from './silent.ts';

/** The rules that rendering raises, for both operators. */
export const OPERATOR_RULES: readonly Rule[] = [...FAILURE_RULES, ...SILENT_RULES];
