import { type ReleaseBug, STOPS } from '../toolkit/index.ts';

/** Faults of the operator that a valid AWX spec runs into. docs/rendering.md lists them. */
export const BUGS = {
  taskTolerations: {
    since: '2.0.0',
    before: '2.0.1',
    effect: 'writes tolerations into the task Deployment as one piece of text, which the API server refuses.',
    workaround: 'Upgrade, or keep only `web_tolerations`.',
  },
  webPodLacksProjects: {
    since: '2.0.0',
    before: '2.0.1',
    effect: 'mounts the projects volume only in the task pod, so the UI cannot list manual projects.',
    workaround: 'Upgrade.',
    severity: 'warning',
  },
  webSecurityContext: {
    since: '2.0.0',
    before: '2.7.0',
    effect: 'applies these settings to the task pod and not to the web pod.',
    workaround: 'Upgrade to 2.7.1 or later.',
    severity: 'warning',
  },
  zeroReplicas: {
    since: '2.0.0',
    before: '2.5.0',
    effect: 'takes a count of 0 for no count at all, so the pods keep running.',
    workaround: 'Upgrade, or scale the Deployment down by hand.',
    severity: 'warning',
  },
  contourDoubleSlash: {
    since: '2.0.1',
    before: '2.1.0',
    effect: 'adds `/websocket` to an `ingress_path` that ends in `/`, and the API server refuses a path with `//`.',
    workaround: 'Upgrade, or set `ingress_path_type: ImplementationSpecific`.',
  },
  rsyslogMountsMisplaced: {
    since: '2.2.0',
    before: '2.2.1',
    effect: `puts the mount for this field below the wrong key of the web Deployment. ${STOPS}`,
    workaround: 'Upgrade.',
  },
  executionResourcesReplaced: {
    since: '2.2.0',
    before: '2.3.0',
    effect: 'gives the execution container `rsyslog_resource_requirements` in place of this field.',
    workaround: 'Upgrade, or set the same values in `rsyslog_resource_requirements`.',
    severity: 'warning',
  },
  securityContextIndent: {
    since: '2.7.0',
    before: '2.7.1',
    effect: `indents every key after the first too far in the task Deployment. ${STOPS}`,
    workaround: 'Upgrade, or keep a single key.',
  },
  sysctlReplaced: {
    since: '2.7.0',
    effect:
      "replaces the web pod's `net.core.somaxconn` setting with `security_context_settings`, so uWSGI does not start if this exceeds the node's limit.",
    workaround: 'Add that sysctl to `security_context_settings`.',
    severity: 'warning',
  },
  annotationsNeedNewline: {
    since: '2.11.0',
    before: '2.12.1',
    effect: `joins the last annotation to the next line of the Ingress, because this text does not end in a newline. ${STOPS}`,
    workaround: 'Write it as a `|` block, and end the file with a newline.',
  },
  contourWithHostname: {
    since: '2.11.0',
    effect: `writes \`hostname\` into the middle of the paths that it adds for Contour. ${STOPS}`,
    workaround: 'Give the host in `ingress_hosts` instead.',
  },
  postgresArguments: {
    since: '2.13.0',
    before: '2.13.1',
    effect: "passes these arguments in place of the default image's command, so PostgreSQL does not start.",
    workaround: 'Upgrade, or make `run-postgresql` the first argument.',
    severity: 'warning',
  },
  migrationLacksPullSecrets: {
    since: '2.13.0',
    before: '2.13.1',
    effect: 'gives the migration Job no pull secrets, so it cannot pull a private image and AWX never starts.',
    workaround: "Upgrade, or add them to the namespace's default ServiceAccount.",
    severity: 'warning',
  },
  webReadinessProbe: {
    since: '2.13.0',
    before: '2.15.0',
    effect: 'renders the web readiness probe as a command probe with no command, which the API server refuses.',
    workaround: 'Upgrade, or leave the probe off.',
  },
  migrationLacksScheduling: {
    since: '2.13.0',
    before: '2.17.0',
    effect:
      'leaves this field out of the migration Job. If every node is tainted, or the Job lands on one that cannot run it, AWX never starts.',
    workaround: 'Upgrade, or keep one untainted node that can run AWX.',
    severity: 'warning',
  },
  migrationLacksTrust: {
    since: '2.13.0',
    before: '2.19.0',
    effect: 'leaves this bundle out of the migration Job, which then cannot verify a database with a private CA.',
    workaround: 'Upgrade, or set `sslmode` to `require`.',
    severity: 'warning',
  },
  postgresMountsIndent: {
    since: '2.15.0',
    effect: `indents the first line of this text too far in the PostgreSQL StatefulSet. ${STOPS}`,
    workaround: 'Make the first line a comment.',
  },
  metricsSecretIgnored: {
    since: '2.16.0',
    before: '2.17.0',
    effect: 'never passes this Secret to the metrics CronJobs.',
    workaround: 'Upgrade.',
    severity: 'warning',
  },
  metricsClaimMissing: {
    since: '2.16.0',
    effect: 'creates the metrics claim only for the target `directory` and still mounts it, so reports never run.',
    workaround: 'Create a claim, and name it in `metrics_utility_pvc_claim`.',
    severity: 'warning',
  },
  metricsNeedsSecret: {
    since: '2.17.0',
    before: '2.18.0',
    effect: 'refers to a Secret with no name in the metrics CronJobs, which the API server refuses.',
    workaround: 'Upgrade, or name a Secret in `metrics_utility_secret`.',
  },
  decimalTaskCpu: {
    effect: "reads the task container's CPU limit as a whole number of cores or millicores, and stops at any other.",
    workaround: 'Write it in millicores, such as `1500m`.',
  },
  httpsWithoutLoadBalancer: {
    effect: 'gives a ClusterIP Service no port at all when this is `https`, and the API server refuses it.',
    workaround: 'Remove this field, or set `service_type: LoadBalancer`.',
  },
  loadBalancerIp: {
    since: '1.4.0',
    effect: 'never gets this address into the Service, so the load balancer picks another.',
    workaround: "Ask for the address with your load balancer's own annotation in `service_annotations`.",
    severity: 'warning',
  },
} as const satisfies Record<string, ReleaseBug>;
