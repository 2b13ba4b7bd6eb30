import type { Release } from './installation.ts';
import type { Gap, Severity } from './problem.ts';

// Everything here is plain data, so a review can cross a thread boundary. Only a finding's `edits` and
// `fingerprint` may hold credentials.

/** Lines and columns count from 1, and `endLine` is inclusive. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  /** Exclusive. */
  readonly endColumn: number;
}

/** Replaces the whole lines `line` to `endLine`, of which there is at least one. No line holds a line end. */
export interface Patch {
  readonly file: string;
  readonly line: number;
  readonly endLine: number;
  readonly removed: readonly string[];
  readonly added: readonly string[];
}

export interface Finding extends Location {
  readonly rule: string;
  readonly severity: Severity;
  /** Plain text with Markdown code spans. */
  readonly message: string;
  /** The field, such as `spec.web_replicas`. */
  readonly path: string;
  /** A label for each installation that it affects. */
  readonly installations: readonly string[];
  /** Identifies it across pushes. It holds no line and no message, but names from the repository: store only a digest. */
  readonly fingerprint: string;
  /** The lines around it, with credentials masked. */
  readonly excerpt?: { readonly line: number; readonly lines: readonly string[] };
  /** A credential stands on or just above its lines, which an inline comment would copy. */
  readonly nearCredential: boolean;
  /** A proved fix. `patches` is empty when showing them would show a credential. */
  readonly fix?: { readonly title: string; readonly patches: readonly Patch[] };
  /** What `check --fix` writes. Never print or post it. */
  readonly edits?: readonly Patch[];
}

export interface WaivedFinding extends Finding {
  readonly reason: string;
}

export interface ObjectChange {
  /** For example `Deployment awx-web`. */
  readonly object: string;
  readonly change: 'added' | 'removed' | 'changed';
  /** The hunks of a unified diff of its YAML. */
  readonly diff: string;
}

export interface ReviewedInstallation {
  readonly label: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  readonly file: string;
  readonly release: Omit<Release, 'at'> & { readonly at?: Location };
  readonly rendered: boolean;
  /** These three are present when there is a base. */
  readonly change?: 'added' | 'removed' | 'changed' | 'unchanged';
  /** What merging will do, a sentence each. */
  readonly impact?: readonly string[];
  readonly objects?: readonly ObjectChange[];
}

export interface Review {
  readonly blocks: boolean;
  /** Worst first. With a base, only what the change introduces. */
  readonly findings: readonly Finding[];
  /** Also present at the merge base. */
  readonly existing: readonly Finding[];
  /** Present only at the merge base, and located there. */
  readonly fixed: readonly Finding[];
  readonly waived: readonly WaivedFinding[];
  /** With a base, only those that the change touches. */
  readonly installations: readonly ReviewedInstallation[];
  readonly notChecked: readonly Gap[];
  /** Sentences for the summary, such as an expired waiver. */
  readonly notes: readonly string[];
}
