import type { Rule } from '../../model/rule.ts';
import { kubevirtDiscovery } from './kubevirt-discovery.ts';
import { operatorImageMismatch } from './operator-image-mismatch.ts';
import { operatorNotPlaced } from './operator-not-placed.ts';
import { outsideOperatorNamespace } from './outside-operator-namespace.ts';
import { sidecarImageGone } from './sidecar-image-gone.ts';

/** The operator's own Deployment: its images, where it runs and what it watches. */
export const OPERATOR_INSTALL_RULES: readonly Rule[] = [
  operatorImageMismatch,
  sidecarImageGone,
  operatorNotPlaced,
  outsideOperatorNamespace,
  kubevirtDiscovery,
];
