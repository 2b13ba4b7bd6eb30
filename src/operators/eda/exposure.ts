// The Ingress or Route that leads to the UI, or to the API where the UI is turned off.
import { route } from '../common/route.ts';
import { bare, block, type Draft, type DraftMap, quoted } from '../toolkit/index.ts';
import type { Eda } from './context.ts';
import { API_PORT } from './servers.ts';

function ingressTls({ run }: Eda): Draft {
  const [secret, hostname] = [run.field('ingress_tls_secret'), run.field('hostname')];
  if (!secret.truthy) return undefined;
  if (hostname.truthy) return [{ hosts: [bare(hostname)], secretName: bare(secret) }];
  const message = `Operator ${run.release} lists \`hostname\` as the host of this certificate, and it is not set. The API server refuses the Ingress and the rollout stops. Add \`hostname\`.`;
  run.report('missing-companion', secret.key, message, { restsOn: [hostname] });
  return [{ secretName: bare(secret) }];
}

function renderIngress(eda: Eda): void {
  const { run, has, hasUi } = eda;
  const pathType = quoted(run.field('ingress_path_type'));
  const path = (prefix: Draft, service: string, number: number): DraftMap => ({
    path: prefix,
    pathType,
    backend: { service: { name: `${run.name}-${service}`, port: { number } } },
  });
  const target = hasUi ? 'ui' : 'api';
  const paths = [
    path(quoted(run.field('ingress_path')), target, hasUi ? 80 : API_PORT),
    has.eventStreams && hasUi && path('/', 'event-stream', API_PORT),
  ];
  const [className, hostname] = [run.field('ingress_class_name'), run.field('hostname')];
  const annotations = block(run.field('ingress_annotations'), 'map');
  run.emit({
    apiVersion: quoted(run.field('ingress_api_version')),
    kind: 'Ingress',
    metadata: eda.metadata(has.nginxSidecars ? `-${target}-ingress` : '-ingress', eda.labels, annotations),
    spec: {
      ingressClassName: className.truthy ? quoted(className) : undefined,
      rules: [{ host: hostname.truthy ? bare(hostname) : undefined, http: { paths } }],
      tls: ingressTls(eda),
    },
  });
}

function renderRoute(eda: Eda): void {
  const { run, has, hasUi } = eda;
  const metadata = eda.metadata(has.nginxSidecars && hasUi ? '-ui' : '', eda.labels);
  const draft = route(run, metadata, `${run.name}-${hasUi ? 'ui' : 'api'}`);
  run.emit(hasUi ? draft : { ...draft, spec: { ...(draft.spec as DraftMap), port: { targetPort: String(API_PORT) } } });
}

export function renderExposure(eda: Eda): void {
  const type = eda.run.field('ingress_type').lower;
  if (type === 'ingress') renderIngress(eda);
  if (type === 'route') renderRoute(eda);
}
