import { behavioursBy, type ReleaseBug, STOPS } from '../toolkit/index.ts';

export const FIRST_MESH_RELEASE = '2.11.0';

export const behavioursOf = behavioursBy({
  routeHost: { since: '2.13.0' },
  pullSecrets: { since: '2.13.0' },
  scheduling: { since: '2.19.0' },
});

/** Faults of the operator that a valid AWXMeshIngress runs into. docs/rendering.md lists them. */
export const BUGS = {
  nginxAnnotationIndent: {
    since: '2.11.0',
    before: '2.12.2',
    effect: `indents its own nginx annotation further than these. ${STOPS}`,
    workaround: 'Remove `ingress_controller`, and add `nginx.ingress.kubernetes.io/ssl-passthrough: "true"` here.',
  },
  capitalRoute: {
    since: '2.11.0',
    before: '2.12.2',
    effect: "looks up the Route's host only for the spelling `route`, and stops for want of a host.",
    workaround: 'Write `route`.',
  },
  routeNeedsHostname: {
    since: '2.13.0',
    before: '2.15.0',
    effect: 'reads `external_hostname` for a Route before it has looked the host up, and stops.',
    workaround: 'Upgrade, or set `external_hostname`.',
  },
} as const satisfies Record<string, ReleaseBug>;
