import type { Problem } from '../../model/problem.ts';
import type { Rule } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { clusterOf, node, ONE_NODE, requesting } from '../examples/cluster.ts';
import { metadataRef } from '../facts/spec.ts';
import { workloadsOf } from '../facts/workloads.ts';
import { misfitOf } from './fit.ts';

const TAINTED = clusterOf(node('16Gi', { spec: { taints: [{ key: 'dedicated', effect: 'NoSchedule' }] } }));

export const podFitsNoNode: Rule = {
  id: 'pod-fits-no-node',
  severity: 'error',
  summary: "No node in the cluster's facts can run one of the pods.",
  explanation:
    "A pod needs one node that has the labels it selects, no taint that it does not tolerate, and room for the sum of its containers' requests. Otherwise it stays Pending. It is a warning on a cluster that `autoscales`.",
  bad: [
    { spec: requesting('32Gi'), files: ONE_NODE },
    { spec: 'node_selector: |\n  pool: automation', files: ONE_NODE },
    { spec: '', files: TAINTED },
  ],
  good: [
    { spec: requesting('4Gi'), files: ONE_NODE },
    { spec: 'node_selector: |\n  pool: apps', files: ONE_NODE },
  ],
  check(subject) {
    const { installation, cluster } = subject;
    const { nodes } = cluster;
    if (!nodes) return [];
    return workloadsOf(subject).flatMap((workload): Problem[] => {
      const misfit = workload.replicas === 0 ? undefined : misfitOf(workload, nodes);
      if (!misfit) return [];
      const { at = metadataRef(installation, 'name'), reason, variant } = misfit;
      const message = `The pod of ${workload.kind} ${code(workload.name)} stays Pending. ${reason}. Change the spec, or update the facts if the cluster has changed.`;
      return [{ at, message, variant, restsOn: [at], severity: cluster.autoscales ? 'warning' : 'error' }];
    });
  },
};
