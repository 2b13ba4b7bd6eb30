export interface Taint {
  readonly key: string;
  readonly value?: string;
  readonly effect: string;
}

/** A node that takes new pods. It has no name, as host names stay in the facts file. */
export interface ClusterNode {
  /** What pods may request in all, as quantities by resource name. An absent resource is unknown. */
  readonly allocatable: Readonly<Record<string, string>>;
  /** Absent when the facts do not show them. */
  readonly labels?: Readonly<Record<string, string>>;
  readonly taints: readonly Taint[];
}

/** A StorageClass or an IngressClass. */
export interface ClusterClass {
  readonly name: string;
  readonly isDefault: boolean;
  /** Its provisioner or controller. */
  readonly driver: string;
  readonly allowsExpansion?: boolean;
}

/** What the repository declares about the cluster that an installation goes to. What it does not show is absent. */
export interface Cluster {
  /** Lower case, such as `kubernetes`, `k3s` or `openshift`. */
  readonly platform: string;
  readonly platformVersion?: string;
  readonly kubernetes?: string;
  readonly addons: readonly string[];
  /** Which entry of the configuration describes it. Installations that share one share a cluster. */
  readonly entry?: number;
  readonly nodes?: readonly ClusterNode[];
  /** Nodes are added on demand, so those listed are no limit. */
  readonly autoscales?: boolean;
  readonly storageClasses?: readonly ClusterClass[];
  readonly ingressClasses?: readonly ClusterClass[];
  /** The nodes' network as a CIDR block, and the addresses in it that are spoken for. */
  readonly network?: { readonly cidr: string; readonly reserved: readonly string[] };
}
