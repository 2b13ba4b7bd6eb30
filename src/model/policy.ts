import type { Operator } from './build.ts';
import type { Cluster } from './cluster.ts';
import type { Installation } from './installation.ts';
import type { RaisedProblem, Severity } from './problem.ts';
import type { Rule } from './rule.ts';

export interface Waiver {
  readonly rule: string;
  readonly reason: string;
  /** The last day on which it applies, as `YYYY-MM-DD`. */
  readonly expires?: string;
  covers(file: string): boolean;
}

/** A repository's configuration, its pack and its own policies, ready to apply. */
export interface Policy {
  /** The rules that are on, by id. */
  readonly rules: ReadonlyMap<string, Rule>;
  /** Severities that the configuration sets. */
  readonly severities: ReadonlyMap<string, Severity>;
  readonly waivers: readonly Waiver[];
  /** Releases to use where the repository shows none. */
  readonly operators: Readonly<Partial<Record<Operator, string>>>;
  excludes(file: string): boolean;
  clusterOf(installation: Installation): Cluster;
  /** The configuration, policy and facts files that were read or looked for. */
  readonly inputs: ReadonlySet<string>;
  /** What is wrong with those files. */
  readonly problems: readonly RaisedProblem[];
}
