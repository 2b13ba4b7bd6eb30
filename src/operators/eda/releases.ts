import { behavioursBy } from '../toolkit/index.ts';

export const TAGGED = { before: 'main' };
export const MAIN = { since: 'main' };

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
