import type { ReleaseRange } from '../model/releases.ts';
import type { Path, Value } from '../model/value.ts';
import { code } from '../model/wording.ts';
import type { Type } from './types.ts';

/**
 * - `refused`: the API server does not store the object.
 * - `unknown`: a field that Kubernetes does not have. Strict validation refuses it; otherwise it is dropped.
 * - `altered`: stored, but not with the effect that its author meant.
 * - `stalls`: stored, but its pods cannot start.
 */
export type Outcome = 'refused' | 'unknown' | 'altered' | 'stalls';

export type Edit =
  | { readonly op: 'set'; readonly path: Path; readonly value: Value }
  | { readonly op: 'remove'; readonly path: Path }
  | { readonly op: 'rename'; readonly path: Path; readonly to: string };

/** An evident correction, in terms of the object. */
export interface Repair {
  readonly title: string;
  readonly edits: readonly Edit[];
}

export function renaming(path: Path, to: string): Repair {
  return { title: `Rename ${code(path.at(-1))} to ${code(to)}`, edits: [{ op: 'rename', path, to }] };
}

export interface Details {
  /** The key is at fault, whatever its value. */
  readonly key?: boolean;
  /** Other fields that take part, and that are to blame if this one is not the user's. */
  readonly related?: readonly Path[];
  /** Best first. */
  readonly repairs?: readonly Repair[];
  /** What to do, as an imperative, where the reason leaves that open and no repair applies. */
  readonly advice?: string;
  /** The Kubernetes versions that it holds for, if not all. */
  readonly versions?: ReleaseRange;
  /** What the value should have been, if it could not be decoded. */
  readonly expected?: Type;
  /** By how many characters the value is too long. */
  readonly excess?: number;
}

export interface Violation extends Details {
  readonly outcome: Outcome;
  /** It may name a key that is absent. */
  readonly path: Path;
  /** A clause that can follow "where". It quotes no value that could be a credential. */
  readonly reason: string;
}
