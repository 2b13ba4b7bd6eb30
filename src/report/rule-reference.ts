import { builtInRules, packRules } from '../policy/built-in.ts';
import { explainRule } from './rule-page.ts';

const INTRODUCTION = `# Rules

\`npm run docs:rules\` writes this page from the rules themselves, and a test runs every example.
A severity is the most that a rule reports: a case that is not certain gets less.
[Configuration](configuration.md) can change it.`;

/** The text of docs/rules.md. */
export function ruleReference(): string {
  const rules = builtInRules();
  const rows = rules.map((rule) => {
    const pack = packRules().production.includes(rule) ? 'production' : 'recommended';
    return `| [${rule.id}](#${rule.id}) | ${rule.severity} | ${pack} | ${rule.summary.replaceAll('|', '\\|')} |`;
  });
  const table = ['| Rule | Severity | Pack | Reports |', '|---|---|---|---|', ...rows].join('\n');
  return `${[INTRODUCTION, table, ...rules.map(explainRule)].join('\n\n')}\n`;
}
