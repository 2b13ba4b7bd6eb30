import type { Rule } from '../../model/rule.ts';
import { addressOutsideNetwork } from './address-outside-network.ts';
import { classNotFound } from './class-not-found.ts';
import { podFitsNoNode } from './pod-fits-no-node.ts';
import { podSecurityRefuses } from './pod-security-refuses.ts';
import { quotaRefusesPods } from './quota-refuses-pods.ts';
import { routeNeedsOpenShift } from './route-needs-openshift.ts';
import { tooFewNodes } from './too-few-nodes.ts';

/** Rules that hold an installation against what the repository shows of its cluster. */
export const CLUSTER_RULES: readonly Rule[] = [
  podFitsNoNode,
  tooFewNodes,
  classNotFound,
  routeNeedsOpenShift,
  addressOutsideNetwork,
  podSecurityRefuses,
  quotaRefusesPods,
];
