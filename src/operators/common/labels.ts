import { code } from '../../model/wording.ts';
import { type DraftMap, type Field, quoted, type Run } from '../toolkit/index.ts';

const MAX_LABEL_LENGTH = 63;

/** Both operators label a workload with whatever follows the last colon of its image. */
export function versionLabel(image: Field, tag?: Field): DraftMap {
  const text = image.text.slice(image.text.lastIndexOf(':') + 1).slice(0, MAX_LABEL_LENGTH);
  return { [LABEL.version]: (tag?.written ? tag : image).derive(text).linked() };
}

/** The resource's labels that `additional_labels` lists. `own` are those that the operator first writes onto it. */
export function additionalLabels(run: Run, own: DraftMap): DraftMap {
  const names = run.field('additional_labels');
  if (!names.truthy) return {};
  const labels = run.resource.get('metadata').get('labels');
  const selfLabels = run.field('set_self_labels');
  // Flux, Argo CD and Helm add labels of their own.
  const allShown = run.installation.build.tool === 'kustomize' || run.installation.build.tool === 'plain';
  if (allShown && !selfLabels.bool && !selfLabels.unknown && !labels.truthy) {
    const message = `Operator ${run.release} reads the resource's labels to copy those that ${names.label} lists. With ${selfLabels.label} off it has none at all, and the rollout stops. Add the labels under \`metadata.labels\`.`;
    run.report('missing-companion', names.key, message, { restsOn: [selfLabels] });
    return {};
  }
  const copied: Record<string, DraftMap[string]> = {};
  for (const name of names.items()) {
    const label = labels.get(name.text);
    if (selfLabels.bool && Object.hasOwn(own, name.text)) copied[name.text] = own[name.text];
    else if (label.defined) copied[name.text] = quoted(label);
    else if (allShown && !name.unknown) {
      const message = `${names.label} lists the names of labels to copy from the resource, which has no label ${code(name.text)}, so nothing is copied. Add it under \`metadata.labels\`.`;
      run.report('ignored-field', name, message);
    }
  }
  return copied;
}

export const LABEL = {
  name: 'app.kubernetes.io/name',
  instance: 'app.kubernetes.io/instance',
  component: 'app.kubernetes.io/component',
  partOf: 'app.kubernetes.io/part-of',
  managedBy: 'app.kubernetes.io/managed-by',
  version: 'app.kubernetes.io/version',
  operatorVersion: 'app.kubernetes.io/operator-version',
} as const;
