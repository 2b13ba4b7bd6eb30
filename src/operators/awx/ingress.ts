import type { Fix } from '../../model/fix.ts';
import { fix, removal, setTo } from '../../model/fix.ts';
import { UNKNOWN } from '../../model/placeholder.ts';
import { route } from '../common/route.ts';
import {
  appendedEntries,
  bare,
  block,
  type Draft,
  type DraftMap,
  type Field,
  member,
  quoted,
} from '../toolkit/index.ts';
import { BUGS } from './bugs.ts';
import type { Awx } from './context.ts';

function annotations(awx: Awx, contour: Field | undefined): Draft {
  const field = awx.field('ingress_annotations');
  const added = contour && appendedEntries(field);
  const whole = contour ? undefined : block(field, 'map');
  const readable = whole !== undefined || Object.keys(added ?? {}).length > 0 || field.text.startsWith('#');
  if (readable && !field.text.endsWith('\n')) {
    const fixes = [fix('End the text with a newline', setTo(field.ref, `${field.node?.value}\n`))];
    awx.run.hits(BUGS.annotationsNeedNewline, field.key, { fixes: () => fixes });
  }
  if (!contour) return whole;
  return {
    ...added,
    'projectcontour.io/websocket-routes': '/websocket',
    'kubernetes.io/ingress.class': contour.causes('contour'),
  };
}

function websocketPath(awx: Awx, contour: Field): Field {
  const path = awx.field('ingress_path');
  const type = awx.field('ingress_path_type');
  const joined = `${path.text}/websocket`;
  const trimmed = `${path.text.replace(/\/+$/, '')}/websocket`;
  const refused = joined !== trimmed && type.text !== 'ImplementationSpecific';
  if (refused) awx.run.hits(BUGS.contourDoubleSlash, contour, { restsOn: [path, type] });
  return path.derive(awx.has.contourTrimsPath || refused ? trimmed : joined);
}

function http(awx: Awx, contour: Field | undefined): Draft {
  const entry = (path: Field): Draft => ({
    path: quoted(path),
    pathType: quoted(awx.field('ingress_path_type')),
    backend: { service: { name: `${awx.name}-service`, port: { number: 80 } } },
  });
  return { paths: [entry(awx.field('ingress_path')), contour && entry(websocketPath(awx, contour))] };
}

function movedToHosts(awx: Awx, hostname: Field, secret: Field): Fix[] {
  const host = { hostname: hostname.node?.value, ...(secret.truthy && { tls_secret: secret.node?.value }) };
  const { ref } = awx.field('ingress_hosts');
  return [
    fix(
      'Move the host to `ingress_hosts`',
      setTo(ref, [host]),
      removal(hostname.ref),
      ...(secret.truthy ? [removal(secret.ref)] : []),
    ),
  ];
}

function singleHost(awx: Awx, contour: Field | undefined): DraftMap {
  const { run } = awx;
  const hostname = awx.field('hostname');
  const secret = awx.field('ingress_tls_secret');
  const restsOn = [hostname, awx.field('ingress_hosts')];
  if (contour && hostname.truthy) {
    run.hits(BUGS.contourWithHostname, contour, {
      restsOn,
      fixes: () => movedToHosts(awx, hostname, secret),
    });
  }
  if (secret.truthy && !hostname.truthy) {
    const message = `Operator ${run.release} lists ${hostname.label} as the host of this certificate. It is not set, so the API server refuses the Ingress and the rollout stops. Set ${hostname.label} as well.`;
    run.report('missing-companion', secret.key, message, { restsOn: [secret, ...restsOn] });
  }
  const host = hostname.truthy ? bare(hostname) : undefined;
  return {
    rules: [{ host, http: http(awx, contour) }],
    tls: secret.truthy ? [{ hosts: [host ?? UNKNOWN], secretName: bare(secret) }] : undefined,
  };
}

function listedHosts(awx: Awx, contour: Field | undefined, items: readonly Field[]): DraftMap {
  const hosts = items.map((item) => ({ host: bare(member(item, 'hostname')), secret: item.get('tls_secret') }));
  const secured = hosts.filter(({ secret }) => secret.defined);
  return {
    rules: hosts.map(({ host }) => ({ host, http: http(awx, contour) })),
    tls: secured.length ? secured.map(({ host, secret }) => ({ hosts: [host], secretName: bare(secret) })) : undefined,
  };
}

export function renderIngress(awx: Awx): void {
  const { run, has, name } = awx;
  const type = awx.field('ingress_type').lower;
  if (type === 'route') run.emit(route(run, awx.metadata(name), `${name}-service`));
  if (type !== 'ingress') return;
  const controller = awx.field('ingress_controller');
  const contour = has.contour && controller.lower === 'contour' ? controller : undefined;
  const className = awx.field('ingress_class_name');
  const hosts = has.ingressHosts ? awx.field('ingress_hosts').items() : [];
  run.emit({
    apiVersion: quoted(awx.field('ingress_api_version')),
    kind: 'Ingress',
    metadata: { ...awx.metadata(`${name}-ingress`), annotations: annotations(awx, contour) },
    spec: {
      ingressClassName: className.truthy ? quoted(className) : undefined,
      ...(hosts.length ? listedHosts(awx, contour, hosts) : singleHost(awx, contour)),
    },
  });
}
