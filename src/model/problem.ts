import type { Fix } from './fix.ts';
import type { Ref } from './ref.ts';

export type Severity = 'error' | 'warning' | 'notice';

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
