import type { Origin, Ref } from './node.ts';
import type { Value } from './value.ts';

export type Severity = 'error' | 'warning' | 'notice';

export type Change =
  /** Replaces a value, adds missing keys, or appends when the last step is the list's length. */
  | { readonly op: 'set'; readonly at: Ref; readonly value: Value }
  | { readonly op: 'remove'; readonly at: Ref }
  | { readonly op: 'rename'; readonly at: Ref; readonly to: string }
  /** Replaces raw text, for what paths cannot express, such as text that does not parse. */
  | { readonly op: 'splice'; readonly origin: Origin; readonly text: string };

/** A proposal. It is offered only if rebuilding shows that it removes the problem and adds none. */
export interface Fix {
  /** A short imperative, such as "Quote the value". */
  readonly title: string;
  readonly changes: readonly Change[];
}

/** What a rule reports, before it is located, compared with the base and judged. */
export interface Problem {
  /** What will happen, why, and what to change. Text from the repository goes through `code()`. */
  readonly message: string;
  readonly at: Ref;
  /** Lowers the rule's severity for this case. */
  readonly severity?: Severity;
  /** Other values that the conclusion depends on. If one is a placeholder, the problem is not an error. */
  readonly restsOn?: readonly Ref[];
  /** Tells apart different problems that one rule reports at one path. It must survive unrelated edits. */
  readonly variant?: string;
  /** Alternatives, best first. A function, because most problems are duplicates that never need one. */
  readonly fixes?: () => readonly Fix[];
}

/** A problem that a stage of the pipeline came across, under the id of the rule that documents it. */
export interface RaisedProblem extends Problem {
  readonly rule: string;
}

/** Something that could not be evaluated. It is listed as not checked. */
export interface Gap {
  readonly file: string;
  readonly reason: string;
}

export const SEVERITY_RANK: Readonly<Record<Severity, number>> = { notice: 0, warning: 1, error: 2 };

export function lowerOf(a: Severity, b: Severity): Severity {
  return SEVERITY_RANK[a] <= SEVERITY_RANK[b] ? a : b;
}
