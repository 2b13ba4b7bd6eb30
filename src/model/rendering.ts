import type { RaisedProblem } from './problem.ts';
import type { Ref } from './ref.ts';
import type { Path, ValueMap } from './value.ts';

/** What the API server makes of a custom resource. */
export interface Admission {
  /** With the CRD's defaults applied and without the refused values, so that the rest can still be rendered. */
  readonly spec: ValueMap;
  /** Paths, from the resource's root, that were refused, and the fields that misspelt names stood for. */
  readonly refused: readonly Path[];
  readonly problems: readonly RaisedProblem[];
}

/** Ties part of a rendered object to the value behind it. */
export interface Link {
  readonly path: Path;
  readonly from: Ref;
  /** The value arrives whole, so a path below `path` continues below `from` and a fix there carries over. */
  readonly verbatim: boolean;
}

export interface RenderedObject {
  readonly value: ValueMap;
  readonly links: readonly Link[];
}

/** A statement that the operator writes into a Python file, with a value from the repository pasted into it. */
export interface PythonStatement {
  /** For example `settings.py`. */
  readonly file: string;
  /** The statement is `before + pasted + after`, such as `NAME = "`, the value and `"`. */
  readonly before: string;
  readonly pasted: string;
  readonly after: string;
  readonly from: Ref;
}

/** What the operator would create. It is a best effort: a step that would fail adds a problem and rendering goes on. */
export interface Rendering {
  readonly objects: readonly RenderedObject[];
  /** In the order in which each file runs them. */
  readonly python: readonly PythonStatement[];
  readonly problems: readonly RaisedProblem[];
}
