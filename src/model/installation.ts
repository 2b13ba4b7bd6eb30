import type { Build, Manifest, Operator, OperatorInstall } from './build.ts';
import { nodeAt } from './node.ts';
import type { Ref } from './ref.ts';

export interface Release {
  /** The known release whose code is modelled, such as `2.19.1` or `main`. */
  readonly version: string;
  /** The known release whose CRDs admit the resource. */
  readonly crdVersion: string;
  /** `nearest`: the repository names a version that is not known. `assumed`: it names none, or one that floats. */
  readonly certainty: 'pinned' | 'nearest' | 'assumed';
  /** The version as written, and the line that it came from. */
  readonly declared?: string;
  readonly at?: Ref;
}

export interface SecretKey {
  /** Decoded. Absent when it is encrypted, a placeholder, or supplied from elsewhere. Never put it in a message. */
  readonly value?: string;
  readonly at: Ref;
}

/** What the repository shows of a Secret, whatever creates it. */
export interface KnownSecret {
  readonly name: string;
  readonly keys: ReadonlyMap<string, SecretKey>;
  /** False when the Secret may have keys that the repository does not show. */
  readonly complete: boolean;
  /** The manifest that is, or gives rise to, the Secret. */
  readonly manifest: Manifest;
}

/** One AWX or EDA custom resource of any kind, with the operator that will act on it. */
export interface Installation {
  /** Stable between revisions, and unique within one. */
  readonly id: string;
  readonly operator: Operator;
  readonly resource: Manifest;
  readonly build: Build;
  readonly release: Release;
  readonly operatorInstall?: OperatorInstall;
  /** By name. A Secret that is absent here may still exist in the cluster. */
  readonly secrets: ReadonlyMap<string, KnownSecret>;
  /** The files that the resource, its operator and its Secrets come from. */
  readonly inputs: ReadonlySet<string>;
}

/** The file in which a resource is declared. */
export function declaringFile({ resource }: Installation): string {
  return (nodeAt(resource.node, ['kind']) ?? resource.node).origin.source.file;
}

/** For example `AWX prod/awx`. */
export function labelOf({ resource }: Installation): string {
  return `${resource.kind} ${resource.namespace ? `${resource.namespace}/` : ''}${resource.name}`;
}

/** An AWX or EDA itself, and not a backup, a restore or a mesh ingress. */
export function isApplicationResource({ kind }: Manifest): boolean {
  return kind === 'AWX' || kind === 'EDA';
}

export function isApplication({ resource }: Installation): boolean {
  return isApplicationResource(resource);
}
