import type { Rule } from '../../model/rule.ts';
import { classNotFound, routeNeedsOpenShift } from './classes.ts';
import { addressOutsideNetwork } from './network.ts';
import { podFitsNoNode, tooFewNodes } from './nodes.ts';
import { podSecurityRefuses } from './pod-security.ts';
import { quotaRefusesPods } from './quota.ts';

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
