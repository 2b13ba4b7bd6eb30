import type { Origin } from './node.ts';
import type { Ref } from './ref.ts';
import type { Value } from './value.ts';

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

export function fix(title: string, ...changes: readonly Change[]): Fix {
  return { title, changes };
}

export function setTo(at: Ref, value: Value): Change {
  return { op: 'set', at, value };
}

export function removal(at: Ref): Change {
  return { op: 'remove', at };
}
