import { writeFileSync } from 'node:fs';
import { ruleReference } from '../src/report/rule-reference.ts';

writeFileSync(new URL('../docs/rules.md', import.meta.url), ruleReference());
