import type { Environment, ParseResult } from '@marcbachmann/cel-js';
import type { RE2JS } from 're2js';
import { lazyLibrary } from '../model/lazy.ts';
import { memoized, memoizedByText } from '../model/memo.ts';
import type { Value, ValueMap } from '../model/value.ts';
import { type Interpreter, meter, sizeOf, spend, withinBudget } from './budget.ts';
import { CelError, fromCel, toCel } from './values.ts';

export { CelError };

/** Reads a binding only when the expression reaches its name. Throws `CelError`. */
export type CelProgram = (bindings: ValueMap) => Value;

/** More functions, by signature, such as `quantity(dyn): double`. They take and give plain values. */
export type CelFunctions = Readonly<Record<string, (...args: never[]) => Value>>;

const MAX_SOURCE_LENGTH = 10_000;
const MAX_PATTERN_LENGTH = 1000;
const KEPT_PATTERN_CHARACTERS = 25_000;
const PARSE_LIMITS = { maxAstNodes: 2000, maxDepth: 100 };
const NO_FUNCTIONS: CelFunctions = {};

const cel = lazyLibrary<typeof import('@marcbachmann/cel-js')>('@marcbachmann/cel-js');
const re2 = lazyLibrary<typeof import('re2js')>('re2js');
const compiledPattern = memoizedByText((source): RE2JS => re2().RE2JS.compile(source), KEPT_PATTERN_CHARACTERS);

/** The library's own `matches` uses RegExp, which can take exponential time. */
function matches(text: string, source: string): boolean {
  if (source.length > MAX_PATTERN_LENGTH) throw new CelError(`A pattern is over ${MAX_PATTERN_LENGTH} characters long`);
  const pattern = compiledPattern(source);
  spend(pattern.programSize() * sizeOf(text));
  return pattern.test(text);
}

/** The library's own `join` would build a huge string before anything could count it. */
function join(parts: readonly unknown[], separator = ''): string {
  if (parts.some((part) => typeof part !== 'string')) throw new CelError('join() needs a list of strings');
  spend(parts.length * sizeOf(separator));
  return parts.join(separator);
}

/** The library lets no function be replaced, so calls of those two are renamed in the syntax tree. */
function redirectCalls(node: unknown): void {
  if (Array.isArray(node)) node.forEach(redirectCalls);
  if (typeof node !== 'object' || node === null || !('op' in node && 'args' in node)) return;
  const { op, args } = node;
  if (op === 'rcall' && Array.isArray(args) && (args[0] === 'matches' || args[0] === 'join')) args[0] += '_';
  redirectCalls(args);
}

function newEnvironment(variables: readonly string[], functions: CelFunctions): Environment {
  const environment = new (cel().Environment)({
    homogeneousAggregateLiterals: false,
    enableOptionalTypes: true,
    limits: PARSE_LIMITS,
  });
  for (const name of variables) environment.registerVariable(name, 'dyn');
  for (const [signature, handler] of Object.entries(functions)) {
    const convert = /:\s*double$/.test(signature) ? Number : toCel;
    environment.registerFunction(signature, (...args) => convert(handler(...(args.map(fromCel) as never[]))));
  }
  let metered = false;
  environment
    .registerFunction('string.matches_(string): bool', matches)
    .registerFunction('matches(string, string): bool', matches)
    .registerFunction('list.join_(): string', join)
    .registerFunction('list.join_(string): string', join)
    // A function's `this` is the only way to the interpreter.
    .registerFunction('meter_(): bool', function (this: Interpreter): boolean {
      if (!metered) meter(this);
      metered = true;
      return metered;
    })
    .evaluate('meter_()');
  return environment;
}

/** By functions, and then by the names of the variables between commas. */
const environmentsWith = memoized((functions: CelFunctions) =>
  memoizedByText((names) => newEnvironment(names.split(','), functions)),
);

/** The library accepts a Map of variables, and only ever calls `get` on it. */
class Bindings extends Map<string, unknown> {
  constructor(private readonly plain: ValueMap) {
    super();
  }

  override get(name: string): unknown {
    return name in this.plain && !(name in Object.prototype) ? toCel(this.plain[name]) : undefined;
  }
}

function translatingErrors<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof CelError || !(error instanceof Error)) throw error;
    const summary = 'summary' in error ? String(error.summary) : error.message;
    throw new CelError(summary.replace(/\b(matches|join)_\(/g, '$1(').replace(/\s+/g, ' '), { cause: error });
  }
}

/**
 * Parses and type-checks an expression, or throws `CelError`.
 * Pass the same `functions` object each time: the library's set-up is kept for it.
 */
export function compileCel(source: string, variables: readonly string[], functions = NO_FUNCTIONS): CelProgram {
  if (source.length > MAX_SOURCE_LENGTH)
    throw new CelError(`The expression is over ${MAX_SOURCE_LENGTH} characters long`);
  const parsed = translatingErrors((): ParseResult => {
    const result = environmentsWith(functions)(variables.join()).parse(source);
    redirectCalls(result.ast);
    const { error } = result.check();
    if (error) throw error;
    return result;
  });
  return (bindings) => translatingErrors(() => fromCel(withinBudget(parsed.ast, () => parsed(new Bindings(bindings)))));
}
