import { memoized } from '../model/memo.ts';
import { CelError, entriesOf } from './values.ts';

/** For one evaluation. A step is one node of the expression, or one value or eight characters that an operation reads. */
const MAX_STEPS = 2_000_000;
const CHARACTERS_PER_STEP = 8;

/** What the meter needs of the library's syntax tree and interpreter. Neither is documented, so tests cover both. */
interface SyntaxNode {
  readonly op: string;
  readonly meta: { readonly alternate?: unknown; readonly macro?: unknown };
}
export interface Interpreter {
  run(node: SyntaxNode, context: unknown): unknown;
}

/** Operations whose time grows with their operands. */
const READERS = new Set(['==', '!=', 'in', '+', '<', '<=', '>', '>=', 'call', 'rcall']);

const sizeOfCollection = memoized((value: object): number => {
  const parts: readonly unknown[] = Array.isArray(value) ? value : (entriesOf(value)?.flat() ?? []);
  return parts.reduce((sum: number, part) => sum + sizeOf(part), 1);
});

/** The steps that it takes to read all of a value. A part that occurs twice counts twice, but is measured once. */
export function sizeOf(value: unknown): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return 1 + value.length / CHARACTERS_PER_STEP;
  return typeof value === 'object' && value !== null ? sizeOfCollection(value) : 1;
}

const readsOperands = ({ op, meta }: SyntaxNode): boolean => READERS.has(op) && !meta.alternate && !meta.macro;

let stepsLeft = MAX_STEPS;
/** Whether the node being evaluated reads all of its operands. */
let isRead = false;
// One instance, as it may be thrown once for each item of a list that is still being walked.
let exhausted: CelError | undefined;

export function spend(steps: number): void {
  stepsLeft -= steps;
  if (stepsLeft >= 0) return;
  exhausted ??= new CelError(`The expression runs too long: it takes more than ${MAX_STEPS} steps`);
  throw exhausted;
}

/** Counting steps, where a deadline would depend on the machine, gives every run the same verdict. */
export function withinBudget(root: object, evaluate: () => unknown): unknown {
  isRead = readsOperands(root as SyntaxNode);
  stepsLeft = MAX_STEPS;
  const result = evaluate();
  // This also catches an overrun that `||` or `exists` absorbed, as they do any error.
  spend(sizeOf(result));
  return result;
}

/** Makes the interpreter pay for every node that it evaluates. */
export function meter(interpreter: Interpreter): void {
  const run = interpreter.run.bind(interpreter);
  interpreter.run = (node, context) => {
    const resultIsRead = isRead;
    spend(1);
    isRead = readsOperands(node);
    try {
      const result = run(node, context);
      if (resultIsRead) spend(sizeOf(result));
      return result;
    } finally {
      isRead = resultIsRead;
    }
  };
}
