import { behavioursBy, type ReleaseBug } from '../toolkit/index.ts';

const TAGGED = { before: 'main' };
const MAIN = { since: 'main' };

/** What differs between the releases that are rendered. */
export const behavioursOf = behavioursBy({
  /** Redis queues the tasks, and a scheduler adds the periodic ones. Later, PostgreSQL does both. */
  redisQueue: TAGGED,
  /** The Redis Deployment is sent as `v1`, which the Kubernetes module resolves, with an image tagged `latest`. */
  earlyRedis: { before: '1.0.2' },
  /** Pods restart when the settings change. */
  settingsChecksum: { since: '1.0.2' },
  /** The migration container is `run-migrations`, and was `eda-migrations`. */
  runMigrations: { since: '1.0.2' },
  activationLimit: { since: '1.0.2', before: 'main' },
  /** PostgreSQL also gets the variables that the Docker Hub image reads. */
  dockerPostgresVariables: { since: '1.0.2' },
  /** PostgreSQL 15, with its own settings, an optional init container and a fixed data path. */
  postgres15: MAIN,
  /** Event streams, event persistence and their databases. */
  eventStreams: MAIN,
  /** nginx stands in front of gunicorn in each pod, and the UI can be turned off. */
  nginxSidecars: MAIN,
  /** Containers start through a shell, wait for migrations, and get proxy settings and the activations' database. */
  richContainers: MAIN,
  /** `default_worker` and `activation_worker` win over `worker`, which no longer has defaults. */
  specificWorkersWin: MAIN,
  /** Ansible 2.15 or later, and not 2.9. */
  laterAnsible: MAIN,
  affinity: MAIN,
  idling: MAIN,
});

export type EdaBehaviours = ReturnType<typeof behavioursOf>;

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
