import type { Command } from './arguments.ts';

function table(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([term]) => term.length));
  return rows.map(([term, text]) => `  ${term.padEnd(width)}  ${text}`).join('\n');
}

const usageOf = ({ name, operand }: Command): string => (operand ? `${name} ${operand}` : name);

export function generalHelp(commands: readonly Command[]): string {
  return `Reviews AWX and EDA manifests: works out what the operator would do with them, and says what would break.

Usage: awx-policy-bot COMMAND [OPTIONS]

Commands:
${table(commands.map((command) => [usageOf(command), command.summary]))}

Examples:
${table([
  ['awx-policy-bot check', 'Review everything in this directory'],
  ['awx-policy-bot check --base origin/main', 'Review this branch, as the App would'],
  ['awx-policy-bot check --fix', 'Write the fixes'],
])}

Exit status: 0 nothing blocks, 1 something blocks, 2 could not run.
"awx-policy-bot COMMAND --help" lists a command's options, and --version prints the version.
`;
}

export function commandHelp(command: Command): string {
  const options = Object.entries(command.options).map(([name, { value, help }]): [string, string] => [
    `--${name} ${typeof value === 'object' ? value.join('|') : (value ?? '')}`,
    help,
  ]);
  const parts = [
    `Usage: awx-policy-bot ${usageOf(command)}${options.length ? ' [OPTIONS]' : ''}`,
    `${command.summary}.`,
    command.details,
    options.length && `Options:\n${table(options)}`,
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
