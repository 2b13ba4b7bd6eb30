// The workloads that answer HTTP: the API with its websocket server, and event streams.
import { stringAt } from '../../model/value.ts';
import { withOwnLines } from '../common/pod.ts';
import { type Draft, type DraftMap, type Field, withinLiteral } from '../toolkit/index.ts';
import { resourcesOf } from './components.ts';
import type { Eda } from './context.ts';
import type { EventVariables } from './databases.ts';
import { type Pods, shell } from './pods.ts';

export const API_PORT = 8000;
export const WEBSOCKET_PORT = 8001;
const PORT_BEHIND_NGINX = 8002;
const STATIC_PATH = '/var/lib/eda/static';
const SIZING = { replicas: 1, requests: { cpu: '50m', memory: '350Mi' } };

function renderService(eda: Eda, name: string, port: number, workload = name): void {
  eda.run.emit({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: eda.metadata(`-${name}`, eda.labelsOf(name)),
    spec: { ports: [{ port, protocol: 'TCP', targetPort: port }], selector: eda.labelsOf(workload) },
  });
}

const bindAddress = ({ run }: Eda): string => (run.field('ipv6_disabled').bool ? '0.0.0.0' : '[::]');

function gunicorn(eda: Eda, component: Field): DraftMap {
  const { run, has } = eda;
  const port = has.nginxSidecars ? PORT_BEHIND_NGINX : API_PORT;
  const workers = `--workers ${component.get('gunicorn_workers').or(2).text}`;
  const asked = stringAt(run.resource.peek, ['metadata', 'annotations', 'aap.ansible.io/client-request-timeout']);
  const timeout = Math.floor(Math.max(Number(/^(\d+)s$/.exec(asked ?? '')?.[1] ?? 30), 10) / 3);
  const options = has.nginxSidecars
    ? `--bind '${bindAddress(eda)}:${port}' ${workers} --timeout ${timeout} --graceful-timeout 2`
    : `--bind 0.0.0.0:${port} ${workers}`;
  const probe = {
    httpGet: { path: '/_healthz', port },
    failureThreshold: 10,
    periodSeconds: 10,
    initialDelaySeconds: 20,
  };
  return {
    args: shell(`gunicorn ${options} aap_eda.wsgi:application`),
    ports: [{ containerPort: port }],
    readinessProbe: probe,
    livenessProbe: probe,
  };
}

/** Emits the configuration of the nginx in front of gunicorn, and returns what its pod needs. */
function nginx(pods: Pods, name: string, resources: Draft, content: Draft): { container: Draft; volumes: Draft[] } {
  const { eda } = pods;
  const key = `nginx_${name.replace('-', '_')}_default_conf_template`;
  const suffix = `-nginx-${name}-configmap`;
  eda.run.emit({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: eda.metadata(suffix),
    data: { [key]: withOwnLines() },
  });
  const volume = eda.named(`-nginx-${name}-conf`);
  const volumeMounts = [
    content,
    { name: volume, mountPath: '/etc/nginx/nginx.conf', subPath: 'nginx.conf', readOnly: true },
    { name: 'nginx-cache', mountPath: '/var/cache/nginx' },
    { name: 'nginx-run', mountPath: '/var/run' },
  ];
  return {
    container: { name: 'nginx', image: pods.webImage, ports: [{ containerPort: API_PORT }], volumeMounts, resources },
    volumes: [
      { name: volume, configMap: { name: eda.run.name + suffix, items: [{ key, path: 'nginx.conf' }] } },
      { name: 'nginx-cache', emptyDir: {} },
      { name: 'nginx-run', emptyDir: {} },
    ],
  };
}

/** What the API's nginx serves: the static files, or without a UI, a page that leads to the platform. */
function staticContent(eda: Eda): { mount?: Draft; volume?: Draft } {
  const { run } = eda;
  const url = run.field('public_base_url');
  const page = 'redirect-page.html';
  if (url.defined) {
    const data = { [page]: withOwnLines(url.derive(withinLiteral(url, 4) ?? '')) };
    run.emit({ apiVersion: 'v1', kind: 'ConfigMap', metadata: eda.metadata('-redirect-page'), data });
  }
  if (eda.hasUi)
    return { mount: { name: 'static-files', mountPath: STATIC_PATH }, volume: { name: 'static-files', emptyDir: {} } };
  if (!url.defined) return {};
  return {
    mount: { name: 'redirect-page', mountPath: `${STATIC_PATH}/index.html`, subPath: page },
    volume: {
      name: 'redirect-page',
      configMap: { name: `${run.name}-redirect-page`, items: [{ key: page, path: page }] },
    },
  };
}

function databaseSetUp(pods: Pods, resources: Draft, events: EventVariables, staticFiles: Draft): Draft[] {
  const { has, hasUi } = pods.eda;
  const manage = (task: string, more = ''): Draft =>
    has.richContainers ? shell(`aap-eda-manage ${task}${more}`) : ['aap-eda-manage', task];
  const noSync = has.richContainers && { name: 'ANSIBLE_REVERSE_RESOURCE_SYNC', value: 'false' };
  return [
    pods.container(has.runMigrations ? 'run-migrations' : 'eda-migrations', resources, { command: manage('migrate') }),
    pods.container('eda-initial-data', resources, {
      command: manage('create_initial_data', hasUi ? ' && aap-eda-manage collectstatic --noinput' : ''),
      env: [noSync, ...pods.fullLogin, ...events.streams, ...events.persistence],
      volumeMounts: staticFiles ? [staticFiles] : undefined,
    }),
  ];
}

export function renderApi(pods: Pods, events: EventVariables): void {
  const { eda, trustMounts } = pods;
  const { run, has } = eda;
  renderService(eda, 'api', API_PORT);
  renderService(eda, 'daphne', WEBSOCKET_PORT, 'api');
  const component = run.field('api');
  const resources = resourcesOf(component, SIZING.requests);
  const content = has.nginxSidecars ? staticContent(eda) : {};
  const sidecar = has.nginxSidecars ? nginx(pods, 'api', resources, content.mount) : undefined;
  const staticFiles = eda.hasUi && content.mount;
  const api = pods.container('eda-api', resources, {
    ...gunicorn(eda, component),
    env: [...pods.fullLogin, ...events.persistence],
    volumeMounts: has.richContainers ? [staticFiles, ...trustMounts] : undefined,
  });
  const address = has.nginxSidecars ? `'${bindAddress(eda)}'` : '0.0.0.0';
  const daphne = pods.container('daphne', resources, {
    args: shell(`daphne -b ${address} -p ${WEBSOCKET_PORT} aap_eda.asgi:application`),
    env: [...pods.login, has.richContainers && { name: 'EDA_WORKER_KIND', value: 'websocket' }],
    volumeMounts: trustMounts.length ? trustMounts : undefined,
  });
  const pod = pods.backend(
    [...databaseSetUp(pods, resources, events, staticFiles), pods.trustInit(resources)],
    [api, daphne, sidecar?.container],
    [content.volume, ...(sidecar?.volumes ?? []), ...pods.trustVolumes],
  );
  pods.emit({ name: 'api', component, sizing: SIZING, pod });
  const replicas = component.get('replicas');
  if (replicas.peek === 0 && !eda.isIdle) {
    const message =
      'The API gets no pods. The operator waits five minutes for one, fails, and starts over. Set at least 1.';
    run.report('zero-replicas', replicas, message);
  }
}

export function renderEventStreams(pods: Pods): void {
  const { eda } = pods;
  renderService(eda, 'event-stream', API_PORT);
  const component = eda.run.field('event_stream');
  const resources = resourcesOf(component, SIZING.requests);
  const sidecar = nginx(pods, 'event-stream', resources, undefined);
  const volumeMounts = pods.trustMounts.length ? pods.trustMounts : undefined;
  const pod = pods.backend(
    [pods.migrationWait(resources), pods.trustInit(resources)],
    [pods.container('eda-event-stream', resources, { ...gunicorn(eda, component), volumeMounts }), sidecar.container],
    [...sidecar.volumes, ...pods.trustVolumes],
  );
  pods.emit({ name: 'event-stream', component, sizing: SIZING, pod, keepsOldSettings: true });
}
