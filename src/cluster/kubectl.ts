import type { Cluster, ClusterClass, ClusterNode } from '../model/cluster.ts';
import { isList, listAt, mapAt, stringAt, type Value, valueAt } from '../model/value.ts';

/** Taints that Kubernetes sets and lifts as a node's health changes. They say nothing of the next rollout. */
const PASSING_TAINT =
  /^(?:node\.kubernetes\.io\/|node\.cloudprovider\.|(?:ToBeDeleted|DeletionCandidateOf)\w*ClusterAutoscaler)/;
const PLATFORM_IN_VERSION = /[-+](k3s|rke2|eks|gke)/;

function textsAt(object: Value, path: readonly string[]): Record<string, string> {
  return Object.fromEntries(Object.entries(mapAt(object, path)).map(([key, value]) => [key, String(value)]));
}

function nodeOf(node: Value): ClusterNode {
  const taints = listAt(node, ['spec', 'taints']).map((taint) => ({
    key: stringAt(taint, ['key']) ?? '',
    value: stringAt(taint, ['value']),
    effect: stringAt(taint, ['effect']) ?? '',
  }));
  return {
    allocatable: { ...textsAt(node, ['status', 'capacity']), ...textsAt(node, ['status', 'allocatable']) },
    labels: textsAt(node, ['metadata', 'labels']),
    taints: taints.filter(({ key }) => !PASSING_TAINT.test(key)),
  };
}

function classOf(object: Value): ClusterClass {
  const annotations = Object.entries(textsAt(object, ['metadata', 'annotations']));
  return {
    name: stringAt(object, ['metadata', 'name']) ?? '',
    isDefault: annotations.some(([key, value]) => key.endsWith('kubernetes.io/is-default-class') && value === 'true'),
    driver: stringAt(object, ['provisioner']) ?? stringAt(object, ['spec', 'controller']) ?? '',
    allowsExpansion: valueAt(object, ['allowVolumeExpansion']) === true,
  };
}

/** Reads the output of `kubectl get`. A kind of which it lists nothing stays unknown. Undefined if it lists none of ours. */
export function kubectlFacts(document: Value): Partial<Cluster> | undefined {
  const items = valueAt(document, ['items']);
  const objects = isList(items) ? items : [document];
  const ofKind = (kind: string): Value[] => objects.filter((object) => stringAt(object, ['kind']) === kind);
  const [nodes, services] = [ofKind('Node'), ofKind('APIService')];
  const [storageClasses, ingressClasses] = [ofKind('StorageClass').map(classOf), ofKind('IngressClass').map(classOf)];
  if (![nodes, services, storageClasses, ingressClasses].some(({ length }) => length)) return undefined;

  const serves = (group: string): boolean =>
    services.some((service) => stringAt(service, ['metadata', 'name'])?.endsWith(group));
  const kubelet = stringAt(nodes[0], ['status', 'nodeInfo', 'kubeletVersion']) ?? '';
  const minikube = stringAt(nodes[0], ['metadata', 'labels', 'minikube.k8s.io/version']);
  const isOpenShift =
    serves('.route.openshift.io') || stringAt(nodes[0], ['metadata', 'labels', 'node.openshift.io/os_id']);
  const hasNginx = ingressClasses.some(({ driver }) => driver === 'k8s.io/ingress-nginx');
  return {
    platform: isOpenShift ? 'openshift' : minikube ? 'minikube' : PLATFORM_IN_VERSION.exec(kubelet)?.[1],
    platformVersion: minikube?.replace(/^v/, ''),
    kubernetes: /\d+\.\d+/.exec(kubelet)?.[0],
    addons: [...(serves('.subresources.kubevirt.io') ? ['kubevirt'] : []), ...(hasNginx ? ['ingress-nginx'] : [])],
    ...(nodes.some((node) => valueAt(node, ['metadata', 'labels', 'karpenter.sh/nodepool'])) && { autoscales: true }),
    ...(nodes.length > 0 && { nodes: nodes.map(nodeOf) }),
    ...(storageClasses.length > 0 && { storageClasses }),
    ...(ingressClasses.length > 0 && { ingressClasses }),
  };
}
