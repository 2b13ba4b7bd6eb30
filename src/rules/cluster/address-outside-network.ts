import type { Installation } from '../../model/installation.ts';
import type { Ref } from '../../model/ref.ts';
import type { Rule } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { configured } from '../examples/parts.ts';
import { specRef, writtenText } from '../facts/spec.ts';

const IPV4 = /^\d{1,3}(?:\.\d{1,3}){3}$/;

/** The annotations by which MetalLB, kube-vip, Cilium and Calico are asked for addresses. */
const ADDRESS_ANNOTATION = /^\s*["']?[\w./-]*(?:loadBalancerIPs|lb-ipam-ips|lbipam\.cilium\.io\/ips)["']?:(.*)/gim;

function addressesOf(installation: Installation): { address: string; at: Ref }[] {
  const inFields = ['loadbalancer_ip', 'external_ipaddress'].map((field) => ({
    address: writtenText(installation, field) ?? '',
    at: specRef(installation, field),
  }));
  const annotations = writtenText(installation, 'service_annotations') ?? '';
  const inAnnotations = [...annotations.matchAll(ADDRESS_ANNOTATION)].flatMap(({ index, 1: value = '' }) =>
    value
      .split(/[\s,"'[\]]+/)
      .map((address) => ({ address, at: { ...specRef(installation, 'service_annotations'), offset: index } })),
  );
  return [...inFields, ...inAnnotations].filter(({ address }) => IPV4.test(address));
}

function liesOutside(address: string, cidr: string): boolean {
  const [base = '', bits] = cidr.split('/');
  const blockOf = (text: string): number =>
    Math.floor(text.split('.').reduce((sum, part) => sum * 256 + Number(part), 0) / 2 ** (32 - Number(bits)));
  return IPV4.test(base) && bits !== undefined && blockOf(address) !== blockOf(base);
}

const NETWORK = configured('clusters:\n  - network: 10.0.0.0/24');

const balanced = (address: string): string =>
  `service_type: LoadBalancer\nservice_annotations: |\n  metallb.universe.tf/loadBalancerIPs: ${address}`;

export const addressOutsideNetwork: Rule = {
  id: 'address-outside-network',
  severity: 'warning',
  summary: "An address is outside the cluster's network, or belongs to its gateway or name server.",
  explanation:
    "This covers `loadbalancer_ip`, a mesh ingress's `external_ipaddress`, and the address annotations of MetalLB, kube-vip, Cilium and Calico. The network comes from kubeinit's facts or from `network`. It is a warning, as a pool may be routed from elsewhere.",
  bad: [{ spec: balanced('192.0.2.40'), files: NETWORK }],
  good: [{ spec: balanced('10.0.0.40'), files: NETWORK }],
  check({ installation, cluster: { network } }) {
    if (!network) return [];
    return addressesOf(installation).flatMap(({ address, at }) => {
      const isTaken = network.reserved.includes(address);
      if (!isTaken && !liesOutside(address, network.cidr)) return [];
      const flaw = isTaken
        ? "belongs to the network's gateway or name server"
        : `is outside the cluster's network, ${code(network.cidr)}, so it is not reached unless it is routed there`;
      return [{ at, message: `${code(address)} ${flaw}. Choose a free address in the network.`, variant: address }];
    });
  },
};
