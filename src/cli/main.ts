import { inspect } from 'node:util';
import { version } from '../../package.json';
import { type Command, parseArguments, unknownName } from './arguments.ts';
import { check } from './commands/check.ts';
import { diff } from './commands/diff.ts';
import { register, reviewCommand, serve } from './commands/github.ts';
import { render } from './commands/render.ts';
import { rules } from './commands/rules.ts';
import { schema } from './commands/schema.ts';
import { test } from './commands/test.ts';
import { commandHelp, generalHelp } from './help.ts';

const COMMANDS: readonly Command[] = [check, render, diff, rules, test, schema, reviewCommand, serve, register];
const COULD_NOT_RUN = 2;

function print(text: string): number {
  process.stdout.write(text);
  return 0;
}

function dispatch([name, ...args]: readonly string[]): number | Promise<number> {
  const isHelp = (word: string): boolean => word === '--help' || word === '-h';
  if (name === undefined) {
    process.stderr.write(generalHelp(COMMANDS));
    return COULD_NOT_RUN;
  }
  if (name === '--version') return print(`${version}\n`);
  if (name === 'help' && args[0]) return dispatch([args[0], '--help']);
  if (name === 'help' || isHelp(name)) return print(generalHelp(COMMANDS));
  const command = COMMANDS.find((each) => each.name === name);
  const names = COMMANDS.map((each) => each.name);
  if (!command) throw unknownName('command', name, names, '--help');
  return args.some(isHelp) ? print(commandHelp(command)) : command.run(parseArguments(command, args));
}

/** A mistake in the input, or the system's refusal, needs no stack trace. Each bundle has its own InputError class. */
function describe(error: unknown): string {
  const isExpected = error instanceof Error && (error.name === 'InputError' || 'syscall' in error);
  return isExpected ? error.message : `Internal error. Please report it.\n${inspect(error)}`;
}

/** Resolves to the exit status. */
export async function main(args: readonly string[]): Promise<number> {
  // A reader such as `head` may stop listening. The verdict, if there is one yet, still stands.
  process.stdout.on('error', () => process.exit(process.exitCode ?? COULD_NOT_RUN));
  try {
    return await dispatch(args);
  } catch (error) {
    process.stderr.write(`awx-policy-bot: ${describe(error)}\n`);
    return COULD_NOT_RUN;
  }
}
