import type { MapNode } from './node.ts';
import type { Gap, RaisedProblem } from './problem.ts';
import type { Ref } from './ref.ts';
import { stringAt } from './value.ts';

export type Operator = 'awx' | 'eda';

/** One Kubernetes object, as it would be applied. */
export interface Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
  readonly node: MapNode;
  /** The files that shaped this object, where they are fewer than its build's. */
  readonly inputs?: ReadonlySet<string>;
}

export function manifestOf(node: MapNode): Manifest {
  return {
    apiVersion: stringAt(node.value, ['apiVersion']) ?? '',
    kind: stringAt(node.value, ['kind']) ?? '',
    name: stringAt(node.value, ['metadata', 'name']) ?? '',
    namespace: stringAt(node.value, ['metadata', 'namespace']),
    node,
  };
}

/** A version as the repository spells it, such as `2.19.1`, `latest`, a commit or a placeholder. */
export interface Pin {
  readonly text: string;
  readonly at: Ref;
}

/** An operator that a build installs, whether from a remote base, a chart, a vendored copy or a subscription. */
export interface OperatorInstall {
  readonly operator: Operator;
  readonly via: 'kustomize' | 'helm' | 'manifest' | 'olm';
  readonly at: Ref;
  readonly namespace: string | undefined;
  /** What chooses the CRDs: a base's `?ref=`, or the operator release that a chart carries. */
  readonly crds?: Pin;
  /** What chooses the code: the image tag, where the repository sets one. */
  readonly image?: Pin;
  /** The operator's own Deployment, modelled where it is remote, with the repository's images and patches applied. */
  readonly deployment?: Manifest;
  /** The commercial platform's operator, whose schemas are not known. */
  readonly commercial?: boolean;
  readonly chart?: { readonly version: Pin; readonly repository?: Pin; readonly upgradesCrds: boolean };
}

export interface BuildGap extends Gap {
  /** Set when the real tool would stop here, unless a git-ignored file is to blame. It blocks if the base built. */
  readonly failsAt?: Ref;
}

/** One unit that is applied to a cluster: a kustomization, a Helm release or a loose file. */
export interface Build {
  /** Stable between revisions. */
  readonly id: string;
  /** The file that defines the build. */
  readonly file: string;
  /** `plain` is a file that no build lists. */
  readonly tool: 'plain' | 'kustomize' | 'helm' | 'flux' | 'argocd';
  /** The files that lead to this build, outermost first, as when one Flux Kustomization deploys another. */
  readonly route?: readonly string[];
  /** Names the Flux or Argo CD object behind it, whichever route leads there. */
  readonly declaredBy?: string;
  readonly manifests: readonly Manifest[];
  readonly operators: readonly OperatorInstall[];
  /** Builds that share this go to the same cluster. */
  readonly destination?: string;
  /** A release that a script or a variable names, in a file that is not built. */
  readonly hint?: { readonly operator: Operator; readonly pin: Pin };
  /** Every file that was read or looked for. */
  readonly inputs: ReadonlySet<string>;
  readonly problems: readonly RaisedProblem[];
  readonly gaps: readonly BuildGap[];
}

export function filesLeadingTo({ route = [], file }: Build): string[] {
  return [...route, file];
}

export function stopsBuild({ rule }: RaisedProblem): boolean {
  return rule === 'yaml-syntax' || rule === 'duplicate-key';
}
