import type { Installation } from '../../model/installation.ts';
import { memoized } from '../../model/memo.ts';
import { hasTemplateMarks } from '../../model/placeholder.ts';
import type { Ref } from '../../model/ref.ts';
import type { Subject } from '../../model/rule.ts';
import { isList, isMap, listAt, mapAt, type Path, stringAt, type Value } from '../../model/value.ts';
import { secretsInUse } from './secrets.ts';
import { metadataRef } from './spec.ts';
import { sourceOf, workloadsOf } from './workloads.ts';

export interface Reference {
  readonly kind: string;
  readonly name: string;
  readonly at: Ref;
  /** The operator looks for this name without being told to. */
  readonly isImplicit?: boolean;
}

function kindNamedBy(field: string): string | undefined {
  if (field.endsWith('_secret') || field.endsWith('_secrets')) return 'Secret';
  return /(?:projects_existing_claim|backup_pvc|pvc_claim)$/.test(field) ? 'PersistentVolumeClaim' : undefined;
}

/** The objects that fields of the spec name. */
export const namedInSpec = memoized(({ resource }: Installation): readonly Reference[] => {
  const found: Reference[] = [];
  // One path serves the whole walk, as few fields name anything.
  const path: (string | number)[] = [];
  const visit = (value: Value | undefined, step: string | number, field: string): void => {
    path.push(step);
    if (isList(value)) for (let index = 0; index < value.length; index++) visit(value[index], index, field);
    else if (isMap(value) && path.length < 4) for (const key in value) visit(value[key], key, key);
    else if (typeof value === 'string' && value) {
      const kind = kindNamedBy(field);
      if (kind && !hasTemplateMarks(value))
        found.push({ kind, name: value, at: { root: resource.node, path: [...path] } });
    }
    path.pop();
  };
  visit(mapAt(resource.node.value, ['spec']), 'spec', '');
  return found;
});

const SOURCES: readonly (readonly [string, Path])[] = [
  ['Secret', ['secret', 'secretName']],
  ['ConfigMap', ['configMap', 'name']],
  ['PersistentVolumeClaim', ['persistentVolumeClaim', 'claimName']],
  ['Secret', ['valueFrom', 'secretKeyRef', 'name']],
  ['ConfigMap', ['valueFrom', 'configMapKeyRef', 'name']],
];

/** The objects that pasted volumes and variables name. */
function namedInPods(subject: Subject): Reference[] {
  return workloadsOf(subject).flatMap(({ object, podPath, pod }) => {
    const lists = [['volumes'], ...listAt(pod, ['containers']).map((_, index) => ['containers', index, 'env'])];
    return lists.flatMap((list) =>
      listAt(pod, list).flatMap((item, index) =>
        SOURCES.flatMap(([kind, path]) => {
          const name = stringAt(item, path);
          const at = name && sourceOf(object, [...podPath, ...list, index, ...path]);
          return name && at && at.path.length > 2 ? [{ kind, name, at }] : [];
        }),
      ),
    );
  });
}

function byDefaultName(installation: Installation): Reference[] {
  return secretsInUse(installation)
    .filter(({ generated }) => generated)
    .map(({ name }) => ({ kind: 'Secret', name, at: metadataRef(installation, 'name'), isImplicit: true }));
}

/** Every Secret, ConfigMap and claim that the operator or its pods will look for. */
export function referencesOf(subject: Subject): Reference[] {
  return [...namedInSpec(subject.installation), ...namedInPods(subject), ...byDefaultName(subject.installation)];
}
