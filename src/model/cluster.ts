/** What the repository declares about the cluster that an installation goes to. */
export interface Cluster {
  /** Lower case, such as `kubernetes`, `k3s` or `openshift`. */
  readonly platform: string;
  readonly platformVersion?: string;
  readonly kubernetes?: string;
  readonly addons: readonly string[];
}
