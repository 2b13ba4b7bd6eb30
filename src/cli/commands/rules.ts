import { builtInRules } from '../../policy/built-in.ts';
import { explainRule } from '../../policy/explain.ts';
import { type Command, unknownName } from '../arguments.ts';

export const rules: Command = {
  name: 'rules',
  operand: '[ID]',
  summary: 'List the built-in rules, or explain one',
  options: {},
  run({ operand }) {
    const all = builtInRules().toSorted((a, b) => a.id.localeCompare(b.id));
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
