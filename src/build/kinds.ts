import type { Manifest, Operator } from '../model/build.ts';

type Typed = Pick<Manifest, 'apiVersion' | 'kind'>;

export function groupOf({ apiVersion }: Typed): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

export function versionOf({ apiVersion }: Typed): string {
  return apiVersion.slice(apiVersion.indexOf('/') + 1);
}

const OUR_KINDS = /^(?:(AWX)(?:Backup|Restore|MeshIngress)?|EDA(?:Backup|Restore)?)$/;

/** The operator that a custom resource is meant for, even if its kind or its API group is misspelt. */
export function operatorFor(manifest: Typed): Operator | undefined {
  const group = groupOf(manifest);
  if (group === 'awx.ansible.com') return 'awx';
  if (group === 'eda.ansible.com') return 'eda';
  const kind = OUR_KINDS.exec(manifest.kind);
  // Crossplane and kro define kinds of the same names in groups of their own.
  if (!kind || (group.includes('.') && !/ansi|^(?:awx|eda)\.\w+\.com$/i.test(group))) return undefined;
  return kind[1] ? 'awx' : 'eda';
}

const CLUSTER_SCOPED = new Set(
  `APIService CSIDriver CSINode CertificateSigningRequest ClusterRole ClusterRoleBinding CustomResourceDefinition
  IngressClass MutatingWebhookConfiguration Namespace Node PersistentVolume PriorityClass RuntimeClass StorageClass
  ValidatingWebhookConfiguration VolumeAttachment`.split(/\s+/),
);

export function isClusterScoped({ kind }: Typed): boolean {
  return CLUSTER_SCOPED.has(kind);
}

export function isBuiltIn(manifest: Typed): boolean {
  const group = groupOf(manifest);
  return !group.includes('.') || group.endsWith('.k8s.io');
}
