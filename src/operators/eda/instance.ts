import { additionalLabels } from '../common/labels.ts';
import type { Draft, DraftMap, Field, Role, Run } from '../toolkit/index.ts';
import { behavioursOf, type EdaBehaviours } from './releases.ts';
import { snakeCase } from './snake-case.ts';

export const EDA_ROLE: Role = {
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

export const LABEL = {
  name: 'app.kubernetes.io/name',
  instance: 'app.kubernetes.io/instance',
  component: 'app.kubernetes.io/component',
  partOf: 'app.kubernetes.io/part-of',
  managedBy: 'app.kubernetes.io/managed-by',
  operatorVersion: 'app.kubernetes.io/operator-version',
} as const;

export const MANAGER = 'eda-operator';

/** One EDA resource while it is rendered: its release, and the names and labels that all its objects share. */
export class Instance {
  readonly does: EdaBehaviours;
  /** The operator's own labels. */
  readonly ownLabels: DraftMap;
  /** Those, and the resource's labels that `additional_labels` lists. */
  readonly labels: DraftMap;
  readonly hasUi: boolean;
  readonly isIdle: boolean;
  private readonly name: Field;

  constructor(readonly run: Run) {
    this.does = behavioursOf(run.release);
    this.name = run.resource.get('metadata').get('name').or(run.name);
    this.ownLabels = {
      [LABEL.name]: this.named(''),
      [LABEL.partOf]: run.name,
      [LABEL.managedBy]: MANAGER,
      [LABEL.operatorVersion]: run.release,
    };
    this.labels = { ...this.ownLabels, ...additionalLabels(run, this.ownLabels) };
    this.hasUi = !(this.does.nginxSidecars && run.field('ui_disabled').truthy);
    this.isIdle = this.does.idling && run.field('idle_deployment').bool;
  }

  /** A name made from the resource's, which is to blame if the result is not allowed. */
  named(suffix: string, prefix = ''): Draft {
    return this.name.derive(prefix + this.run.name + suffix).linked();
  }

  metadata(suffix: string, labels?: DraftMap, annotations?: Draft): DraftMap {
    return { name: this.named(suffix), namespace: this.run.namespace, labels, annotations };
  }

  labelsOf(component: string): DraftMap {
    return { ...this.labels, [LABEL.component]: `eda-${component}` };
  }
}
