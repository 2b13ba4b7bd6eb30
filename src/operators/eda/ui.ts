import { fix, removal } from '../../model/fix.ts';
import { passesTlsThrough } from '../common/route.ts';
import { bare, block, type Draft, type DraftMap, readYaml } from '../toolkit/index.ts';
import { BUGS } from './bugs.ts';
import { resourcesOf, strategyOf } from './components.ts';
import type { Eda } from './context.ts';
import type { Pods } from './pods.ts';

const PORT = 8080;
const SIZING = { replicas: 1, requests: { cpu: '25m', memory: '64Mi' } };
const PROBE = { httpGet: { path: '/', port: PORT }, failureThreshold: 1, periodSeconds: 10 };
const SERVICE_TYPES = new Map([
  ['nodeport', 'NodePort'],
  ['loadbalancer', 'LoadBalancer'],
]);

export const UI_CONFIGURATION = { suffix: '-eda-configmap', key: 'nginx_default_conf_template' } as const;

function servicePorts({ run }: Eda, type: string): Draft[] {
  const http: DraftMap = { port: 80, protocol: 'TCP', targetPort: PORT, name: 'http' };
  const protocol = run.field('loadbalancer_protocol');
  const mechanism = run.field('route_tls_termination_mechanism');
  const passthrough =
    passesTlsThrough(run) && mechanism.causes({ port: 443, protocol: 'TCP', targetPort: 8853, name: 'https' });
  if (type === 'NodePort') {
    const nodePort = run.field('nodeport_port');
    return [{ ...http, nodePort: nodePort.defined ? bare(nodePort) : undefined }, passthrough];
  }
  if (type === 'LoadBalancer') {
    const name = protocol.derive(protocol.lower === 'https' ? 'https' : 'http').linked();
    return [passthrough, { ...http, port: bare(run.field('loadbalancer_port')), name }];
  }
  if (protocol.peek !== 'https') return [http, passthrough];
  if (passthrough) return [passthrough];
  const fixes = [fix('Remove the field', removal(protocol.ref))];
  run.noteUse(protocol.ref);
  run.hits(BUGS.httpsWithoutLoadBalancer, protocol, { restsOn: [run.field('service_type')], fixes: () => fixes });
  return [http];
}

function renderService(eda: Eda): void {
  const { run } = eda;
  const asked = run.field('service_type');
  const type = SERVICE_TYPES.get(asked.lower) ?? 'ClusterIP';
  // No CRD lists this field, so nothing refuses a map here.
  const annotations = run.field('service_annotations');
  const crashes =
    annotations.truthy && typeof annotations.peek !== 'string' && run.hits(BUGS.annotationsAsMap, annotations);
  run.emit({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: eda.metadata('-ui', eda.labelsOf('ui'), crashes ? undefined : block(annotations, 'map')),
    spec: { ports: servicePorts(eda, type), selector: eda.labelsOf('ui'), type: asked.derive(type).linked() },
  });
}

/** To delete a disabled UI's objects, the operator still fills in their templates. Only what crashes those matters. */
export function checkDisabledUi({ run }: Eda): void {
  const component = run.field('ui');
  const strategy = component.get('strategy');
  if (strategy.peek !== undefined && strategy.get('type').peek === undefined) strategyOf(component);
  const annotations = run.field('service_annotations');
  if (typeof annotations.peek === 'string' && readYaml(annotations.peek).error) block(annotations, 'map');
}

export function renderUi(pods: Pods): void {
  const { eda } = pods;
  renderService(eda);
  const component = eda.run.field('ui');
  const volume = eda.named('-nginx-default-conf-template');
  const container = {
    name: 'eda-ui',
    image: pods.webImage,
    imagePullPolicy: pods.pullPolicy,
    envFrom: [pods.settings],
    ports: [{ containerPort: PORT }],
    readinessProbe: PROBE,
    livenessProbe: PROBE,
    resources: resourcesOf(component, SIZING.requests),
    volumeMounts: [{ name: volume, mountPath: '/etc/nginx/nginx.conf', subPath: 'nginx.conf', readOnly: true }],
  };
  const { suffix, key } = UI_CONFIGURATION;
  const volumes = [{ name: volume, configMap: { name: eda.run.name + suffix, items: [{ key, path: 'nginx.conf' }] } }];
  pods.emit({ name: 'ui', component, sizing: SIZING, pod: { containers: [container], volumes } });
}
