import { fix, setTo } from '../../model/fix.ts';
import { appendedEntries, bare, block, type DraftMap, type Field, joined, quoted, type Run } from '../toolkit/index.ts';
import { BUGS, behavioursOf } from './releases.ts';

export const MESH_PORT = 27199;

const hostOf = (run: Run): Field => run.field('external_hostname');

function ingress(run: Run): DraftMap {
  const { name, namespace } = run;
  const given = run.field('ingress_annotations');
  const className = run.field('ingress_class_name');
  const controller = run.field('ingress_controller');
  const nginx = controller.lower === 'nginx';
  if (nginx && given.truthy) run.hits(BUGS.nginxAnnotationIndent, given.key, { restsOn: [controller] });
  const annotations = nginx
    ? { ...appendedEntries(given), 'nginx.ingress.kubernetes.io/ssl-passthrough': 'true' }
    : block(given, 'map');
  const backend = { service: { name, port: { number: MESH_PORT } } };
  return {
    apiVersion: quoted(run.field('ingress_api_version')),
    kind: 'Ingress',
    metadata: { name, namespace, annotations },
    spec: {
      ingressClassName: className.truthy ? quoted(className) : undefined,
      rules: [
        {
          host: hostOf(run).truthy ? bare(hostOf(run)) : undefined,
          http: { paths: [{ path: '/', pathType: 'Prefix', backend }] },
        },
      ],
    },
  };
}

function traefikRoute(run: Run, type: Field): DraftMap {
  const { name, namespace } = run;
  const apiVersion = run.field('ingress_api_version');
  if (apiVersion.text.startsWith('networking.k8s.io/')) {
    const message = `Operator ${run.release} creates the IngressRouteTCP under ${apiVersion.label}, and Kubernetes' own group has no such kind, so the rollout stops. Set it to Traefik's, such as \`traefik.io/v1alpha1\`.`;
    const fixes = [fix(`Set ${apiVersion.label}`, setTo(apiVersion.ref, 'traefik.io/v1alpha1'))];
    run.report('missing-companion', apiVersion.written ? apiVersion : type, message, {
      restsOn: [apiVersion],
      fixes: () => fixes,
    });
  }
  return {
    apiVersion: quoted(apiVersion),
    kind: 'IngressRouteTCP',
    metadata: { name, namespace, annotations: block(run.field('ingress_annotations'), 'map') },
    spec: {
      entryPoints: ['websecure'],
      routes: [
        {
          services: [{ name, port: MESH_PORT }],
          match: hostOf(run).truthy ? bare(joined`HostSNI(\`${hostOf(run)}\`)`) : undefined,
        },
      ],
      tls: { passthrough: true },
    },
  };
}

function openShiftRoute(run: Run, type: Field): DraftMap {
  const { name, namespace } = run;
  const host = hostOf(run);
  if (host.peek === undefined) {
    const at = type.written ? type : run.field('deployment_name');
    run.hits(BUGS.routeNeedsHostname, at, { restsOn: [host] });
    const fixes = [fix('Write `route`', setTo(type.ref, 'route'))];
    if (type.text === 'Route') run.hits(BUGS.capitalRoute, type, { restsOn: [host], fixes: () => fixes });
  }
  return {
    apiVersion: 'route.openshift.io/v1',
    kind: 'Route',
    metadata: { name, namespace, annotations: { 'openshift.io/host.generated': 'true' } },
    spec: {
      host: behavioursOf(run.release).routeHost && host.truthy ? bare(host) : undefined,
      port: { targetPort: 'ws' },
      tls: { insecureEdgeTerminationPolicy: 'None', termination: 'passthrough' },
      to: { kind: 'Service', name, weight: 100 },
      wildcardPolicy: 'None',
    },
  };
}

/** Renders whatever lets execution nodes reach the hop node from outside the cluster. */
export function renderMeshEntrance(run: Run): void {
  const type = run.field('ingress_type');
  const host = hostOf(run);
  // A spec's own `none` outranks the operator's choice of a Route.
  if (type.lower === 'route' || (!type.written && run.cluster.platform === 'openshift')) {
    run.emit(openShiftRoute(run, type));
    return;
  }
  if (type.lower === 'ingress') run.emit(ingress(run));
  if (type.lower === 'ingressroutetcp') run.emit(traefikRoute(run, type));
  if (host.defined || type.unknown) return;
  const message = `Operator ${run.release} registers ${host.label} as the address of this hop node, and can look one up only for an OpenShift Route. It is not set, so the rollout stops. Set it.`;
  // With no type at all, the resource is right for OpenShift, which the repository may just not have declared.
  const severity = type.written ? undefined : 'warning';
  run.report('missing-companion', type.written ? type : run.field('deployment_name'), message, {
    restsOn: [host, type],
    severity,
  });
}
