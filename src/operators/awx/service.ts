import { fix, removal } from '../../model/fix.ts';
import { passesTlsThrough } from '../common/route.ts';
import { appendedEntries, bare, block, type Draft, type DraftMap } from '../toolkit/index.ts';
import { BUGS } from './bugs.ts';
import type { Awx } from './context.ts';

const port = (name: string, number: Draft, targetPort = 8052): DraftMap => ({
  name,
  port: number,
  protocol: 'TCP',
  targetPort,
});

function loadBalancer(awx: Awx, passthrough: Draft): DraftMap {
  const address = awx.field('loadbalancer_ip');
  const className = awx.field('loadbalancer_class');
  const protocol = awx.field('loadbalancer_protocol');
  if (address.truthy) awx.run.hits(BUGS.loadBalancerIp, address.key);
  const own = port(protocol.lower === 'https' ? 'https' : 'http', bare(awx.field('loadbalancer_port')));
  return {
    type: 'LoadBalancer',
    ports: [passthrough, protocol.causes(own)],
    loadBalancerClass: awx.has.loadBalancerClass && className.truthy ? bare(className) : undefined,
  };
}

function nodePort(awx: Awx, passthrough: Draft): DraftMap {
  const given = awx.field('nodeport_port');
  const number = awx.has.automaticNodePort ? given : given.or(30080);
  return {
    type: 'NodePort',
    ports: [{ ...port('http', 80), nodePort: number.defined ? bare(number) : undefined }, passthrough],
  };
}

function clusterIp(awx: Awx, passthrough: Draft): DraftMap {
  const protocol = awx.field('loadbalancer_protocol');
  const type = awx.field('service_type');
  if (protocol.peek === 'https' && passthrough) return { type: 'ClusterIP', ports: [protocol.causes(passthrough)] };
  if (protocol.peek === 'https' && protocol.defined && !type.unknown) {
    const fixes = [fix(`Remove ${protocol.label}`, removal(protocol.ref))];
    awx.run.hits(BUGS.httpsWithoutLoadBalancer, protocol, { restsOn: [type], fixes: () => fixes });
  }
  return { type: 'ClusterIP', ports: [port('http', 80), passthrough] };
}

export function renderService(awx: Awx): void {
  const type = awx.field('service_type').lower;
  const exposure = type === 'loadbalancer' ? loadBalancer : type === 'nodeport' ? nodePort : clusterIp;
  awx.run.emit({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: {
      ...awx.metadata(`${awx.name}-service`, { ...awx.labels, ...appendedEntries(awx.field('service_labels')) }),
      annotations: block(awx.field('service_annotations'), 'map'),
    },
    spec: {
      ...exposure(awx, passesTlsThrough(awx.run) && port('https', 443, 8053)),
      selector: awx.selector(awx.has.separateDeployments ? `${awx.name}-web` : awx.name),
    },
  });
}
