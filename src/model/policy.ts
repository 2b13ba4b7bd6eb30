import type { Operator } from './build.ts';
import type { Cluster } from './cluster.ts';
import type { Installation } from './installation.ts';
import type { Node } from './node.ts';
import type { RaisedProblem, Severity } from './problem.ts';
import type { ReleaseRange } from './releases.ts';
import type { Rule } from './rule.ts';
import type { ValueMap } from './value.ts';

export type Pack = 'recommended' | 'production';

export interface ClusterEntry {
  readonly paths?: readonly string[];
  readonly platform?: string;
  readonly platformVersion?: string;
  readonly kubernetes?: string;
  readonly addons?: readonly string[];
  readonly autoscales?: boolean;
  readonly network?: string;
  readonly facts?: string;
}

export interface WaiverEntry {
  readonly rule: string;
  readonly paths?: readonly string[];
  readonly reason: string;
  readonly expires?: string;
}

/** The configuration file. docs/configuration.md describes it. */
export interface Configuration {
  readonly extends?: Pack;
  readonly exclude?: readonly string[];
  readonly operators?: Readonly<Partial<Record<Operator, string>>>;
  readonly rules?: Readonly<Record<string, Severity | 'off'>>;
  readonly policies?: readonly string[];
  readonly waivers?: readonly WaiverEntry[];
  readonly clusters?: readonly ClusterEntry[];
}

export interface PolicyCase {
  readonly name?: string;
  readonly kind?: string;
  readonly release?: string;
  readonly metadata?: ValueMap;
  readonly spec?: ValueMap;
  readonly cluster?: ClusterEntry;
  readonly files?: Readonly<Record<string, string>>;
  readonly before?: Omit<PolicyCase, 'name' | 'cluster' | 'before'>;
}

/** A rule in the declarative format. docs/policies.md describes it. */
export interface PolicyDefinition {
  readonly id: string;
  readonly severity: Severity;
  readonly summary?: string;
  readonly explanation?: string;
  readonly link?: string;
  readonly kinds: readonly string[];
  readonly releases?: ReleaseRange;
  readonly platforms?: readonly string[];
  readonly path: string | readonly string[];
  readonly onlyIfSet?: boolean;
  readonly when?: string;
  readonly message: string;
  readonly fix?: {
    readonly title: string;
    readonly set?: ValueMap;
    readonly remove?: readonly string[];
    readonly upgrade?: string;
  };
  readonly fail?: readonly PolicyCase[];
  readonly pass?: readonly PolicyCase[];
}

export interface OwnPolicy {
  readonly file: string;
  readonly definition: PolicyDefinition;
  /** The definition as it is written. */
  readonly node: Node;
}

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
  /** The valid parts of the configuration, as written. */
  readonly configuration: Configuration;
  /** The repository's valid policies, on or off. */
  readonly own: readonly OwnPolicy[];
  /** What is known of each entry of `configuration.clusters`, facts included. */
  readonly clusters: readonly Partial<Cluster>[];
  /** What is wrong with the files in `inputs`. */
  readonly problems: readonly RaisedProblem[];
}

export const CONFIGURATION_FILE = '.github/awx-policy.yml';
