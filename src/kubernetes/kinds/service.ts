import { checkLabels } from '../metadata.ts';
import {
  DNS_LABEL,
  DNS_SUBDOMAIN,
  type Format,
  IP_ADDRESS,
  isIpAddress,
  oneOf,
  PROTOCOL,
  QUALIFIED_NAME,
} from '../names.ts';
import { checkPortOrName } from '../pod/container.ts';
import { findClashes, requireUnique, type Section } from '../section.ts';

const TYPE = oneOf('ClusterIP', 'NodePort', 'LoadBalancer', 'ExternalName');
const AFFINITY = oneOf('None', 'ClientIP');
const TRAFFIC_POLICY = oneOf('Cluster', 'Local');
const SOURCE_RANGES = 'service.beta.kubernetes.io/load-balancer-source-ranges';
const TOPOLOGY_MODE = 'service.kubernetes.io/topology-mode';
const TOPOLOGY_HINTS = 'service.kubernetes.io/topology-aware-hints';
const NODE_PORTS = { least: 30000, most: 32767 };

function isNetwork(text: string): boolean {
  const [, address = '', bits] = /^(.*)\/(\d+)$/.exec(text.trim()) ?? [];
  return isIpAddress(address) && Number(bits) <= (address.includes(':') ? 128 : 32);
}

const NETWORKS: Format = {
  flaw: (text) => (text.split(',').every(isNetwork) ? undefined : 'be networks such as `192.0.2.0/24`, between commas'),
  repair: (text) => [text.replace(/(?<=^|[, ])\d+(?:\.\d+){3}(?=$|[, ])/g, '$&/32')],
};

/** A DNS label that, until Kubernetes 1.36, also had to start with a letter. */
export function checkServiceName(owner: Section): void {
  const name = owner.text('name');
  if (DNS_LABEL.flaw(name)) owner.match('name', DNS_LABEL);
  else if (/^\d/.test(name)) owner.refuse('name', 'start with a letter', { versions: { before: '1.36' } });
}

function checkPorts(spec: Section, type: string): void {
  const ports = spec.items('ports');
  for (const port of ports) {
    if (ports.length > 1 || port.text('name')) port.match('name', DNS_LABEL);
    port.requireWithin('port', 1, 65535);
    port.matchUnlessEmpty('protocol', PROTOCOL);
    port.matchIfSet('appProtocol', QUALIFIED_NAME);
    if (port.raw('targetPort')) checkPortOrName(port, 'targetPort');
    const nodePort = port.number('nodePort');
    if (nodePort && type === 'ClusterIP') port.refuse('nodePort', 'be absent when `type` is `ClusterIP`');
    else if (nodePort && (nodePort < NODE_PORTS.least || nodePort > NODE_PORTS.most)) {
      port.refuse('nodePort', `be from ${NODE_PORTS.least} to ${NODE_PORTS.most}, the default range of node ports`);
    }
  }
  requireUnique(ports, 'name', 'port');
  for (const key of ['port', 'nodePort']) {
    findClashes(
      ports,
      (port) => (port.number(key) ? `${port.number(key)}/${port.text('protocol') || 'TCP'}` : ''),
      (later, earlier) => later.refuse(key, 'differ from the other ports', { related: [earlier.path(key)] }),
    );
  }
}

function checkAnnotations(annotations: Section, spec: Section): void {
  if (annotations.raw(SOURCE_RANGES) !== undefined && !spec.list('loadBalancerSourceRanges').length) {
    if (spec.text('type') !== 'LoadBalancer') {
      const related = [spec.path('type')];
      annotations.refuse(SOURCE_RANGES, 'be absent unless the Service is a `LoadBalancer`', { related });
    } else if (annotations.text(SOURCE_RANGES).trim()) annotations.match(SOURCE_RANGES, NETWORKS);
  }
  const hasBoth = annotations.raw(TOPOLOGY_MODE) !== undefined && annotations.raw(TOPOLOGY_HINTS) !== undefined;
  if (hasBoth && annotations.text(TOPOLOGY_MODE) !== annotations.text(TOPOLOGY_HINTS)) {
    const related = [annotations.path(TOPOLOGY_HINTS)];
    annotations.refuse(TOPOLOGY_MODE, `be the same as \`${TOPOLOGY_HINTS}\``, { related });
  }
}

export function checkService(service: Section): void {
  const [metadata, spec] = [service.at('metadata'), service.at('spec')];
  const type = spec.text('type') || 'ClusterIP';
  const isExposed = type === 'NodePort' || type === 'LoadBalancer';
  const related = [spec.path('type')];
  checkServiceName(metadata);
  metadata.ifSet('annotations', (annotations) => checkAnnotations(annotations, spec));
  spec.matchUnlessEmpty('type', TYPE);
  if (spec.text('clusterIP') !== 'None') {
    spec.matchUnlessEmpty('clusterIP', IP_ADDRESS);
    if (type !== 'ExternalName' && !spec.list('ports').length) spec.refuse('ports', 'hold a port', { related });
  } else if (type !== 'ClusterIP') spec.refuse('clusterIP', 'be an address unless `type` is `ClusterIP`', { related });
  if (type === 'ExternalName') spec.match('externalName', DNS_SUBDOMAIN);
  checkPorts(spec, type);
  spec.ifSet('selector', checkLabels);
  spec.matchUnlessEmpty('sessionAffinity', AFFINITY);
  spec.matchItems('externalIPs', IP_ADDRESS);
  spec.matchItems('loadBalancerSourceRanges', NETWORKS);
  spec.matchIfSet('loadBalancerClass', QUALIFIED_NAME);
  spec.matchIfSet('internalTrafficPolicy', TRAFFIC_POLICY);
  spec.matchUnlessEmpty('externalTrafficPolicy', TRAFFIC_POLICY);
  if (spec.text('externalTrafficPolicy') && !isExposed && !spec.list('externalIPs').length) {
    spec.refuse('externalTrafficPolicy', 'be absent from a Service that is internal', { related });
  }
  if (type === 'LoadBalancer') return;
  for (const key of ['loadBalancerClass', 'allocateLoadBalancerNodePorts', 'loadBalancerSourceRanges']) {
    const isSet = key === 'loadBalancerSourceRanges' ? spec.list(key).length > 0 : spec.has(key);
    if (isSet) spec.refuse(key, 'be absent unless `type` is `LoadBalancer`', { related });
  }
}
