import type { ReleaseBug } from '../toolkit/index.ts';
import { MAIN, TAGGED } from './releases.ts';

const USE_MAIN = "Remove the field, or use an operator built from the project's `main` branch.";

export const BUGS = {
  structureAsText: {
    ...TAGGED,
    effect:
      'treats this field as text although its CRD demands a map or a list, so the template crashes and the rollout stops.',
    workaround: `${USE_MAIN} A namespace-wide node selector or an admission policy can place the pods instead.`,
  },
  annotationsAsMap: {
    effect: 'pastes this field in as text, and its template crashes on anything else, so the rollout stops.',
    workaround: 'Put `|` after the key, so that the YAML below it becomes text.',
  },
  spreadConstraints: {
    effect:
      'cannot pass on topology spread constraints. Releases up to 1.0.2 crash on them. Later, `maxSkew` and `topologyKey` are rewritten to snake case, so the API server refuses the Deployment and the rollout stops.',
    workaround: "Remove the field, and set default constraints in the cluster's scheduler instead.",
  },
  httpsWithoutLoadBalancer: {
    effect:
      'gives the UI Service no port at all when `loadbalancer_protocol` is `https` and the Service is not a load balancer. The API server refuses it and the rollout stops.',
    workaround: 'Remove the field, or set `service_type: LoadBalancer`.',
  },
  argumentsReplaceCommand: {
    ...TAGGED,
    severity: 'warning',
    effect: "gives these arguments to the container in place of the image's own command, so PostgreSQL does not start.",
    workaround: 'Put `run-postgresql` first in the list.',
  },
  migrationEndsEarly: {
    ...MAIN,
    severity: 'warning',
    effect:
      'scales EDA and its database down to migrate from this Secret, and ends the run there, before any data is copied.',
    workaround: 'Copy the data with `pg_dump` and `pg_restore`, and remove the field.',
  },
} as const satisfies Record<string, ReleaseBug>;
