import { bare, type DraftMap, quoted, type Run, SecretReader } from '../toolkit/index.ts';

function certificate(run: Run): DraftMap {
  const name = run.field('route_tls_secret');
  if (!name.truthy) return {};
  const secret = new SecretReader(name);
  const authority = secret.optional('ca.crt');
  const keys = secret.require('tls.key', 'tls.crt');
  if (run.field('route_tls_termination_mechanism').lower !== 'edge') return {};
  return {
    key: keys['tls.key'].linked(keys['tls.key'].text.trimEnd()),
    certificate: keys['tls.crt'].linked(keys['tls.crt'].text.trimEnd()),
    caCertificate: authority.defined ? authority.linked(authority.text.trimEnd()) : undefined,
  };
}

/** The OpenShift Route that the `route_` fields describe. */
export function route(run: Run, metadata: DraftMap, service: string): DraftMap {
  const host = run.field('route_host');
  const termination = run.field('route_tls_termination_mechanism');
  return {
    apiVersion: quoted(run.field('route_api_version')),
    kind: 'Route',
    metadata,
    spec: {
      host: host.truthy ? bare(host) : undefined,
      port: { targetPort: termination.lower === 'passthrough' ? 'https' : 'http' },
      tls: {
        insecureEdgeTerminationPolicy: 'Redirect',
        termination: termination.linked(termination.unknown ? termination.text : termination.lower),
        ...certificate(run),
      },
      to: { kind: 'Service', name: service, weight: 100 },
      wildcardPolicy: 'None',
    },
  };
}

/** The Route hands TLS on to nginx in the pod. */
export function passesTlsThrough(run: Run): boolean {
  return (
    run.field('ingress_type').lower === 'route' && run.field('route_tls_termination_mechanism').lower === 'passthrough'
  );
}
