import type { Rule } from '../../model/rule.ts';
import { notASecretName } from './not-a-secret-name.ts';
import { passwordBreaksShell } from './password-breaks-shell.ts';
import { referenceMisses } from './reference-misses.ts';
import { wrongSecretType } from './wrong-secret-type.ts';

/** What the spec names, and what those Secrets hold. */
export const SECRET_RULES: readonly Rule[] = [notASecretName, referenceMisses, wrongSecretType, passwordBreaksShell];
