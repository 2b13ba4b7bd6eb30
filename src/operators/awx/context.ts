import { additionalLabels, versionLabel } from '../common/labels.ts';
import { pullSecrets } from '../common/pod.ts';
import { type Draft, type DraftMap, type Field, joined, quoted, type Run } from '../toolkit/index.ts';
import { chooseImages, type Images } from './images.ts';
import { type AwxBehaviours, behavioursOf } from './releases.ts';

/** What every part of one AWX rendering shares. */
export class Awx {
  readonly name: string;
  readonly has: AwxBehaviours;
  readonly onOpenShift: boolean;
  readonly images: Images;
  readonly managedBy: Draft;
  readonly additionalLabels: DraftMap;
  readonly labels: DraftMap;
  readonly versionLabel: DraftMap;
  readonly pullPolicy: Draft;
  /** The ConfigMap that holds settings.py and the servers' configuration. */
  readonly configMap: Draft;
  private readonly component: Draft;

  constructor(readonly run: Run) {
    const type = run.field('deployment_type');
    this.name = run.name;
    this.has = behavioursOf(run.release);
    this.onOpenShift = run.cluster.platform === 'openshift';
    this.images = chooseImages(run, this.has);
    this.managedBy = quoted(joined`${type}-operator`);
    this.component = quoted(type);
    const own = {
      ...(!this.has.separateDeployments && { 'app.kubernetes.io/name': run.name }),
      'app.kubernetes.io/part-of': run.name,
      'app.kubernetes.io/managed-by': this.managedBy,
      'app.kubernetes.io/component': this.component,
      'app.kubernetes.io/operator-version': run.release,
    };
    this.additionalLabels = this.has.additionalLabels ? additionalLabels(run, own) : {};
    this.labels = { ...own, ...this.additionalLabels };
    this.versionLabel = versionLabel(
      this.images.awx,
      run.field('image').truthy ? run.field('image_version') : undefined,
    );
    this.pullPolicy = quoted(run.field('image_pull_policy'));
    this.configMap = quoted(type.derive(`${run.name}-${type.text}-configmap`));
  }

  field(name: string): Field {
    return this.run.field(name);
  }

  metadata(name: Draft, labels: DraftMap | undefined = this.labels): DraftMap {
    return { name, namespace: this.run.namespace, labels };
  }

  /** The labels that pick out the pods of one Deployment. */
  selector(deployment: string): DraftMap {
    return {
      'app.kubernetes.io/name': deployment,
      'app.kubernetes.io/managed-by': this.managedBy,
      'app.kubernetes.io/component': this.component,
    };
  }

  /** The older field with one name wins over the list. */
  get pullSecrets(): Draft {
    const single = this.field('image_pull_secret');
    return pullSecrets(single.defined ? [single] : this.field('image_pull_secrets').items());
  }

  /** The Route hands TLS on to nginx in the web pod. */
  get passesTlsThrough(): boolean {
    return (
      this.field('ingress_type').lower === 'route' &&
      this.field('route_tls_termination_mechanism').lower === 'passthrough'
    );
  }

  /** The projects volume needs its group set by hand, which OpenShift does by itself. */
  get preparesProjects(): boolean {
    return this.field('projects_persistence').bool && !this.onOpenShift;
  }
}
