import type { Build } from './build.ts';
import type { Cluster } from './cluster.ts';
import type { Installation } from './installation.ts';
import type { Problem, Severity } from './problem.ts';
import type { Admission, Rendering } from './rendering.ts';

/** An installation with all that has been worked out about it. */
export interface Evaluation {
  readonly installation: Installation;
  readonly cluster: Cluster;
  readonly admission: Admission;
  /** Absent for a kind or release that is not rendered. */
  readonly rendering?: Rendering;
}

/** Everything that one revision deploys. One object serves a whole run, so rules may index it in a WeakMap. */
export interface Estate {
  readonly builds: readonly Build[];
  readonly installations: readonly Installation[];
}

export interface Subject extends Evaluation {
  /** The same installation at the merge base, even if it has been renamed or moved since. */
  readonly before?: Evaluation;
  readonly estate: Estate;
}

/** A small repository. `spec` is short for one resource with that spec, in a kustomization that pins `release`. */
export interface Example {
  /** Default: AWX. */
  readonly kind?: string;
  /** Default: the operator's newest numbered release. */
  readonly release?: string;
  /** YAML text. */
  readonly spec?: string;
  /** More files by path. Manifests at the top level join the kustomization, unless one is given here. */
  readonly files?: Readonly<Record<string, string>>;
  /** The repository before the change, for rules about changes. */
  readonly before?: Example;
}

export interface Rule {
  readonly id: string;
  /** The most that it reports unless configured otherwise. */
  readonly severity: Severity;
  /** One line. */
  readonly summary: string;
  /** A paragraph: what goes wrong, and what to do. */
  readonly explanation: string;
  readonly link?: string;
  /** Repositories that it must and must not report. A test runs them. */
  readonly bad: readonly Example[];
  readonly good: readonly Example[];
  /** Absent where building, admission or rendering raises the rule's problems. */
  check?(subject: Subject): readonly Problem[];
  /** Judges an installation that the change deletes. */
  checkRemoved?(before: Evaluation): readonly Problem[];
}
