import type { ValueMap } from '../model/value.ts';
import { causesOnly } from './causes.ts';
import { decode } from './decode.ts';
import { checkClaimSpec } from './kinds/claim.ts';
import { checkConfigMap, checkSecret } from './kinds/data.ts';
import { checkIngress } from './kinds/ingress.ts';
import { checkRole, checkRoleBinding, RBAC_NAME } from './kinds/rbac.ts';
import { checkRoute } from './kinds/route.ts';
import { checkService } from './kinds/service.ts';
import { checkCronJob, checkDeployment, checkJob, checkStatefulSet } from './kinds/workloads.ts';
import { checkMetadata } from './metadata.ts';
import { DNS_LABEL, DNS_SUBDOMAIN, type Format, subdomainOfAtMost } from './names.ts';
import { type Check, Section } from './section.ts';
import { typeNamed } from './types.ts';
import type { Violation } from './violation.ts';

interface Kind {
  readonly apiVersion: string;
  /** Default: a DNS subdomain. */
  readonly name?: Format;
  readonly check?: Check;
}

const RBAC = 'rbac.authorization.k8s.io/v1';

export const KINDS: ReadonlyMap<string, Kind> = new Map<string, Kind>([
  ['ConfigMap', { apiVersion: 'v1', check: checkConfigMap }],
  // Each Job's name becomes a label, and a CronJob adds eleven characters to its own to name its Jobs.
  ['CronJob', { apiVersion: 'batch/v1', name: subdomainOfAtMost(52), check: checkCronJob }],
  ['Job', { apiVersion: 'batch/v1', name: subdomainOfAtMost(63), check: checkJob }],
  ['Deployment', { apiVersion: 'apps/v1', check: checkDeployment }],
  ['Ingress', { apiVersion: 'networking.k8s.io/v1', check: checkIngress }],
  ['PersistentVolumeClaim', { apiVersion: 'v1', check: (claim) => checkClaimSpec(claim.at('spec')) }],
  ['Role', { apiVersion: RBAC, name: RBAC_NAME, check: checkRole }],
  ['RoleBinding', { apiVersion: RBAC, name: RBAC_NAME, check: checkRoleBinding }],
  ['Route', { apiVersion: 'route.openshift.io/v1', check: checkRoute }],
  ['Secret', { apiVersion: 'v1', check: checkSecret }],
  ['Service', { apiVersion: 'v1', name: DNS_LABEL, check: checkService }],
  ['ServiceAccount', { apiVersion: 'v1' }],
  ['StatefulSet', { apiVersion: 'apps/v1', name: DNS_LABEL, check: checkStatefulSet }],
]);

/**
 * Judges the creation of an object as kube-apiserver 1.34 does with default settings, and also says what it would
 * accept to no good end. Of a kind that it does not know, only the metadata is judged.
 */
export function validateObject(object: ValueMap): Violation[] {
  const checked: Violation[] = [];
  const root = new Section(object, checked);
  const kind = KINDS.get(root.text('kind'));
  const decoded = decode(object, typeNamed(kind ? root.text('kind') : 'Other'));
  // The operators' client looks for a bare `v1` in every group.
  if (kind && root.text('apiVersion') !== kind.apiVersion && root.text('apiVersion') !== 'v1') {
    root.refuse('apiVersion', `be \`${kind.apiVersion}\`, the only version that clusters serve`, {
      repairs: [root.replacement('apiVersion', kind.apiVersion)],
    });
  }
  checkMetadata(root.at('metadata'), kind?.name ?? DNS_SUBDOMAIN);
  kind?.check?.(root);
  return checked.length ? causesOnly(object, decoded, checked) : decoded;
}
