import { parseArgs } from 'node:util';
import { didYouMean } from '../model/spelling.ts';
import { InputError } from '../model/tree.ts';
import { listed } from '../model/wording.ts';

export interface Option {
  /** The name of its value, such as `REF`, or the values allowed, the default first. Absent for a switch. */
  readonly value?: string | readonly string[];
  readonly help: string;
}

export interface Arguments {
  readonly operand: string | undefined;
  text(option: string): string | undefined;
  isSet(option: string): boolean;
}

export interface Command {
  readonly name: string;
  /** In brackets if it is optional. */
  readonly operand?: string;
  readonly summary: string;
  readonly details?: string;
  readonly options: Readonly<Record<string, Option>>;
  /** Resolves to the exit status. */
  run(args: Arguments): number | Promise<number>;
}

export function unknownName(what: string, name: string, known: readonly string[], help: string): InputError {
  const meant = didYouMean(name, known);
  return new InputError(
    `Unknown ${what} "${name}". ${meant ? `Did you mean "${meant}"?` : `See "awx-policy-bot ${help}".`}`,
  );
}

export function parseArguments({ name, operand, options }: Command, args: readonly string[]): Arguments {
  const config = Object.fromEntries(
    Object.entries(options).map(([option, { value }]) => [option, { type: value ? 'string' : 'boolean' } as const]),
  );
  const { values, positionals } = parseArgs({
    args: [...args],
    options: config,
    strict: false,
    allowPositionals: true,
  });
  for (const [option, given] of Object.entries(values)) {
    const known = Object.keys(options).map((each) => `--${each}`);
    if (!Object.hasOwn(options, option)) throw unknownName('option', `--${option}`, known, `${name} --help`);
    const wanted = options[option]?.value;
    if (!wanted && given !== true) throw new InputError(`--${option} takes no value.`);
    if (typeof wanted === 'string' && (typeof given !== 'string' || !given || given.startsWith('--'))) {
      throw new InputError(`--${option} needs a ${wanted}.`);
    }
    if (Array.isArray(wanted) && !wanted.includes(given))
      throw new InputError(`--${option} must be ${listed(wanted, 'or')}.`);
  }
  const [first, ...extra] = positionals;
  const surplus = operand ? extra[0] : first;
  if (surplus !== undefined)
    throw new InputError(`Unexpected argument "${surplus}". See "awx-policy-bot ${name} --help".`);
  if (operand && !operand.startsWith('[') && first === undefined) throw new InputError(`${name} needs ${operand}.`);
  return {
    operand: first,
    isSet: (option) => values[option] !== undefined,
    text(option) {
      const [given, wanted] = [values[option], options[option]?.value];
      return typeof given === 'string' ? given : Array.isArray(wanted) ? wanted[0] : undefined;
    },
  };
}
