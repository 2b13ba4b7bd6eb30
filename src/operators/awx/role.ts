import type { ValueMap } from '../../model/value.ts';
import type { Role } from '../toolkit/index.ts';
import { behavioursOf } from './releases.ts';

const GUARDED =
  /^(?:extra_settings|host_aliases|image_pull_secret|(?:redis_|postgres_|control_plane_ee_|init_container_|init_projects_container_)?image|\w+_storage_class|\w+_priority_class)$/;

const requests = (cpu: string, memory: string): ValueMap => ({ requests: { cpu, memory } });

function probeDefaults(prefix: string, initialDelay: number): ValueMap {
  return {
    [`${prefix}_period`]: 0,
    [`${prefix}_initial_delay`]: initialDelay,
    [`${prefix}_failure_threshold`]: 3,
    [`${prefix}_timeout`]: 1,
  };
}

/** What applies where the spec is silent. A field that is not listed is empty or undefined, as its reader decides. */
export const ROLE: Role = {
  defaults: {
    deployment_type: 'awx',
    kind: 'AWX',
    admin_user: 'admin',
    admin_email: 'test@example.com',
    set_self_labels: true,
    image_pull_policy: 'IfNotPresent',
    replicas: 1,
    web_manage_replicas: true,
    task_manage_replicas: true,
    task_args: ['/usr/bin/launch_awx_task.sh'],
    task_resource_requirements: requests('100m', '128Mi'),
    web_resource_requirements: requests('100m', '128Mi'),
    ee_resource_requirements: requests('100m', '64Mi'),
    redis_resource_requirements: requests('50m', '64Mi'),
    rsyslog_resource_requirements: requests('100m', '128Mi'),
    init_container_resource_requirements: requests('100m', '128Mi'),
    ...probeDefaults('web_liveness', 5),
    ...probeDefaults('web_readiness', 20),
    ...probeDefaults('task_liveness', 5),
    ...probeDefaults('task_readiness', 20),

    service_type: 'ClusterIP',
    loadbalancer_protocol: 'http',
    loadbalancer_port: 80,
    ingress_type: 'none',
    ingress_path: '/',
    ingress_path_type: 'Prefix',
    ingress_api_version: 'networking.k8s.io/v1',
    route_api_version: 'route.openshift.io/v1',
    route_tls_termination_mechanism: 'edge',

    postgres_resource_requirements: requests('10m', '64Mi'),
    postgres_storage_requirements: { requests: { storage: '8Gi' } },
    postgres_keepalives: true,
    postgres_keepalives_idle: 5,
    postgres_keepalives_interval: 5,
    postgres_keepalives_count: 5,
    projects_storage_size: '8Gi',
    projects_storage_access_mode: 'ReadWriteMany',

    ca_trust_bundle: '/etc/pki/tls/certs/ca-bundle.crt',
    receptor_log_level: 'info',
    uwsgi_processes: 5,
    uwsgi_listen_queue_size: 128,
    nginx_worker_processes: 1,
    nginx_worker_cpu_affinity: 'auto',

    metrics_utility_pvc_claim_size: '5Gi',
    metrics_utility_cronjob_gather_schedule: '@hourly',
    metrics_utility_cronjob_report_schedule: '@monthly',
  },
  // The tasks ask whether these are defined, to which Ansible 2.15 says no where 2.9 failed.
  dropsOnUndefinedName: (field, release) => behavioursOf(release).laterAnsible && GUARDED.test(field),
  variables:
    /^(?:awx|tower|is|postgres|pg|old|database|managed|supported|secret_key|broadcast|receptor|bundle|ldap|route|ingress|service|loadbalancer|projects|web|task|ee|rsyslog|init_container|nginx|extra|this|additional|control_plane|(?:csrf|session)_cookie|security_context|image_pull|api)_|^(?:hostname|host_aliases|admin_password(?:_secret)?|secret_key|annotations|node_selector|tolerations|affinity|topology_spread_constraints|development_mode)$/,
};
