import type { Role } from '../toolkit/index.ts';
import { behavioursOf } from './releases.ts';
import { snakeCase } from './snake-case.ts';

export const ROLE: Role = {
  renameKey: snakeCase,
  // The tasks ask whether these are defined, to which Ansible 2.15 says no where 2.9 failed.
  dropsOnUndefinedName: (field, release) =>
    behavioursOf(release).laterAnsible &&
    /^(?:extra_settings|automation_server_ssl_verify|image(?:_web)?|postgres_image|\w*worker)$/.test(field),
  variables:
    /^(?:combined_|eda_|event_|api_|websocket_|gunicorn_|route_|is_)|_proxy$|^(?:deployment_type|kind|media_dir|static_path|supported_pg_version|managed_database|pg_config|this_eda|admin_password|bundle_ca_crt|client_request_timeout)$/,
  defaults: {
    no_log: true,
    image_pull_policy: 'IfNotPresent',
    image_pull_secrets: [],
    additional_labels: [],
    set_self_labels: true,
    websocket_ssl_verify: false,
    service_type: 'ClusterIP',
    service_labels: '',
    service_annotations: '',
    service_account_annotations: '',
    loadbalancer_protocol: 'http',
    loadbalancer_port: 80,
    hostname: '',
    ingress_type: 'none',
    ingress_api_version: 'networking.k8s.io/v1',
    ingress_annotations: '',
    ingress_class_name: '',
    ingress_path: '/',
    ingress_path_type: 'Prefix',
    ingress_tls_secret: '',
    route_api_version: 'route.openshift.io/v1',
    route_host: '',
    route_tls_secret: '',
    route_tls_termination_mechanism: 'edge',
    admin_user: 'admin',
    admin_email: 'test@example.com',
    admin_password_secret: '',
    bundle_cacert_secret: '',
    db_fields_encryption_secret: '',
    database_name: 'eda',
    database_username: 'eda',
    ipv6_disabled: false,
    ui_disabled: false,
    idle_deployment: false,
  },
};
