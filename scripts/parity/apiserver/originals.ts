import { KINDS } from '../../../src/kubernetes/validate.ts';
import type { Example } from '../../../src/model/rule.ts';
import { mapAt, type ValueMap } from '../../../src/model/value.ts';
import { renderAll } from '../../../src/review/rendered.ts';
import { exampleFiles } from '../../../src/rules/examples/repository.ts';
import { memoryTree } from '../../../src/tree/memory.ts';

export const NAMESPACE = 'parity';

const AWX_SPECS = [
  `
ingress_type: ingress
hostname: awx.example.com
ingress_tls_secret: web-tls
ingress_class_name: nginx
service_type: NodePort
nodeport_port: 30080
projects_persistence: true
image_pull_secrets: [mirror]
control_plane_priority_class: high
task_privileged: true
postgres_storage_class: fast
`,
  `
service_type: LoadBalancer
loadbalancer_protocol: https
loadbalancer_port: 443
service_labels: |
  team: automation
service_account_annotations: |
  example.com/role: awx
bundle_cacert_secret: ca
redis_capabilities: [CHOWN]
web_resource_requirements: {requests: {cpu: 250m}, limits: {cpu: '1', memory: 2Gi}}
`,
];
const NEWER_AWX_SPEC = `
ingress_type: ingress
ingress_hosts: [{hostname: a.example.com, tls_secret: a-tls}, {hostname: b.example.com}]
termination_grace_period_seconds: 120
web_liveness_period: 10
web_readiness_period: 10
metrics_utility_enabled: true
metrics_utility_configmap: metrics
metrics_utility_secret: metrics
`;
const EDA_SPEC = `
automation_server_url: https://awx.example.com
ingress_type: ingress
hostname: eda.example.com
`;

const EXAMPLES: readonly Example[] = [
  ...['1.0.0', '2.5.3', '2.12.2', '2.19.1'].flatMap((release) => AWX_SPECS.map((spec) => ({ release, spec }))),
  { release: '2.19.1', spec: NEWER_AWX_SPEC },
  ...['1.0.2', 'main'].map((release) => ({ kind: 'EDA', release, spec: EDA_SPEC })),
  { kind: 'AWXMeshIngress', spec: 'deployment_name: awx\ningress_type: Ingress\nexternal_hostname: hop.example.com' },
];

/** Placeholders would hide violations from our side, so they become text that is both a name and base64. */
function filledIn(object: ValueMap): ValueMap {
  const filled: ValueMap = JSON.parse(JSON.stringify(object).replace(/<[\w -]+>/g, 'abcd'));
  const metadata = { ...mapAt(filled, ['metadata']), namespace: NAMESPACE };
  return { ...filled, apiVersion: KINDS.get(String(object.kind))?.apiVersion, metadata };
}

/** Valid objects from our own renderers, of every kind that a plain API server serves. */
export function renderOriginals(): ValueMap[] {
  return EXAMPLES.flatMap((example) => [...renderAll({ head: memoryTree(exampleFiles(example)) }).installations])
    .flatMap(({ resources }) => resources)
    .filter(({ kind }) => KINDS.has(String(kind)))
    .map(filledIn);
}
