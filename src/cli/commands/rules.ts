import type { Rule } from '../../model/rule.ts';
import { builtInRules } from '../../policy/built-in.ts';
import { loadPolicy } from '../../policy/load.ts';
import { explainRule } from '../../report/rule-page.ts';
import { checkoutOf } from '../../tree/checkout.ts';
import { Workspace } from '../../workspace/workspace.ts';
import { type Command, unknownName } from '../arguments.ts';
import { isConfigured, openProject } from '../project.ts';

/** The policies of the repository that the command runs in, if it has a configuration. */
function ownRules(): Rule[] {
  if (!isConfigured('.') && !isConfigured(checkoutOf(process.cwd()) ?? '.')) return [];
  const policy = loadPolicy(new Workspace(openProject().head));
  return policy.own.flatMap(({ definition }) => policy.rules.get(definition.id) ?? []);
}

export const rules: Command = {
  name: 'rules',
  operand: '[ID]',
  summary: 'List the rules, or explain one',
  options: {},
  run({ operand }) {
    const all = [...builtInRules(), ...ownRules()].sort((a, b) => a.id.localeCompare(b.id));
    const ids = all.map(({ id }) => id);
    if (operand === undefined) {
      const width = Math.max(...ids.map((id) => id.length));
      process.stdout.write(
        all.map(({ id, severity, summary }) => `${id.padEnd(width)}  ${severity.padEnd(7)}  ${summary}\n`).join(''),
      );
      return 0;
    }
    const rule = all.find(({ id }) => id === operand);
    if (!rule) throw unknownName('rule', operand, ids, 'rules');
    process.stdout.write(`${explainRule(rule).trimEnd()}\n`);
    return 0;
  },
};
