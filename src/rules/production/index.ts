import type { Rule } from '../../model/rule.ts';
import { noLiteralSecrets } from './no-literal-secrets.ts';

/** The rules of the `production` pack that look beyond the resource. The rest are in policies/production. */
export const PRODUCTION_RULES: readonly Rule[] = [noLiteralSecrets];
