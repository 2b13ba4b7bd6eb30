import { additionalLabels, LABEL } from '../common/labels.ts';
import type { Draft, DraftMap, Field, Run } from '../toolkit/index.ts';
import { behavioursOf, type EdaBehaviours } from './releases.ts';

export const MANAGER = 'eda-operator';

/** One EDA resource while it is rendered: its release, and the names and labels that all its objects share. */
export class Eda {
  readonly has: EdaBehaviours;
  /** The operator's own labels. */
  readonly ownLabels: DraftMap;
  /** Those, and the resource's labels that `additional_labels` lists. */
  readonly labels: DraftMap;
  readonly hasUi: boolean;
  readonly isIdle: boolean;
  private readonly name: Field;

  constructor(readonly run: Run) {
    this.has = behavioursOf(run.release);
    this.name = run.resource.get('metadata').get('name').or(run.name);
    this.ownLabels = {
      [LABEL.name]: this.named(''),
      [LABEL.partOf]: run.name,
      [LABEL.managedBy]: MANAGER,
      [LABEL.operatorVersion]: run.release,
    };
    this.labels = { ...this.ownLabels, ...additionalLabels(run, this.ownLabels) };
    this.hasUi = !(this.has.nginxSidecars && run.field('ui_disabled').truthy);
    this.isIdle = this.has.idling && run.field('idle_deployment').bool;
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
