import { additionalLabels, LABEL, versionLabel } from '../common/labels.ts';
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
      ...(!this.has.separateDeployments && { [LABEL.name]: run.name }),
      [LABEL.partOf]: run.name,
      [LABEL.managedBy]: this.managedBy,
      [LABEL.component]: this.component,
      [LABEL.operatorVersion]: run.release,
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
      [LABEL.name]: deployment,
      [LABEL.managedBy]: this.managedBy,
      [LABEL.component]: this.component,
    };
  }

  /** The older field with one name wins over the list. */
  get pullSecrets(): Draft {
    const single = this.field('image_pull_secret');
    return pullSecrets(single.defined ? [single] : this.field('image_pull_secrets').items());
  }

  /** The projects volume needs its group set by hand, which OpenShift does by itself. */
  get preparesProjects(): boolean {
    return this.field('projects_persistence').bool && !this.onOpenShift;
  }
}

/** Before 2.0.0 the task pod also runs the web container, and is the only one. */
export type Pod = 'web' | 'task';
