import type { Cluster, ClusterNode, Taint } from '../model/cluster.ts';
import { isMap, listAt, type Value, valueAt } from '../model/value.ts';

/** Far more than kubeinit builds. It keeps a mistyped count from filling the memory. */
const MAX_NODES = 5000;
const CONTROL_PLANE: readonly Taint[] = [{ key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' }];
/** kubeinit's `eks` is EKS Distro on its own machines, which has nothing of the cloud service. */
const PLATFORMS: Readonly<Record<string, string>> = { okd: 'openshift', ocp: 'openshift' };

/** Reads the facts that kubeinit gathers for a cluster. Undefined if these are not such facts. */
export function kubeinitFacts(document: Value): Partial<Cluster> | undefined {
  const facts = valueAt(document, ['ansible_facts']) ?? document;
  const cluster = valueAt(facts, ['kubeinit_cluster_hostvars']);
  if (!isMap(cluster)) return undefined;
  // Ansible gives numbers as text or as numbers, depending on how they were set.
  const fact = (name: string): string | undefined => {
    const value = cluster[name] ?? valueAt(facts, [`kubeinit_${name}`]) ?? valueAt(facts, [name]);
    return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
  };
  const nodesOf = (role: string, taints: readonly Taint[]): ClusterNode[] => {
    const count = Number(fact(`${role}_count`) ?? listAt(cluster, ['groups', `${role}_nodes`]).length) || 0;
    const [kibibytes, cpu] = [fact(`${role}_node_ram_size`), fact('cluster_node_vcpus')];
    const allocatable = { ...(kibibytes && { memory: `${kibibytes}Ki` }), ...(cpu && { cpu }) };
    return Array.from({ length: Math.min(count, MAX_NODES) }, () => ({ allocatable, taints }));
  };
  const compute = nodesOf('compute', []);
  // kubeinit lets pods on the controllers only when there are no compute nodes.
  const nodes = [...compute, ...nodesOf('controller', compute.length ? CONTROL_PLANE : [])];
  const [cidr, distro = ''] = [fact('network'), fact('distro')];
  const reserved = [fact('gateway'), fact('nameserver')].filter((address) => address !== undefined);
  return {
    ...(Object.hasOwn(PLATFORMS, distro) && { platform: PLATFORMS[distro] }),
    ...(nodes.length > 0 && { nodes }),
    ...(cidr && { network: { cidr, reserved } }),
  };
}
