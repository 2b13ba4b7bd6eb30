import type { Manifest } from '../../model/build.ts';
import { memoizedByText } from '../../model/memo.ts';
import { listNode, type MapNode, type Node, withNode } from '../../model/node.ts';
import type { Ref } from '../../model/ref.ts';
import { fileOf, itemsIn, textIn, valueIn } from '../../model/ref.ts';
import { groupOf, versionOf } from '../kinds.ts';

const USES = [
  'namespace',
  'commonLabels',
  'templateLabels',
  'commonAnnotations',
  'images',
  'replicas',
  'varReference',
] as const;

/** A field that one of kustomize's transformers acts on, in the objects of some type. */
export interface FieldSpec {
  readonly use: (typeof USES)[number] | 'nameReference';
  readonly group?: string;
  readonly version?: string;
  readonly kind?: string;
  readonly path: readonly string[];
  readonly create?: boolean;
  /** For a name reference, the kind of the object that is named. */
  readonly refersTo?: string;
  /** Where a repository defines it. */
  readonly file?: string;
}

export function readFieldSpec(use: FieldSpec['use'], at: Ref): FieldSpec {
  return {
    use,
    file: fileOf(at),
    group: textIn(at, 'group'),
    version: textIn(at, 'version'),
    kind: textIn(at, 'kind'),
    path: (textIn(at, 'path') ?? '')
      .split(/(?<!\\)\//)
      .filter(Boolean)
      .map((step) => step.replaceAll('\\/', '/').replace(/\[\]$/, '')),
    create: valueIn(at, 'create') === true,
  };
}

/** The field specs of a file that `configurations` lists. */
export function readConfiguration(root: Ref): FieldSpec[] {
  return [
    ...USES.flatMap((use) => itemsIn(root, use).map((at) => readFieldSpec(use, at))),
    ...itemsIn(root, 'nameReference').flatMap((reference) =>
      itemsIn(reference, 'fieldSpecs').map((at) => ({
        ...readFieldSpec('nameReference', at),
        refersTo: textIn(reference, 'kind'),
      })),
    ),
  ];
}

const WORKLOADS = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'];

function fields(
  use: FieldSpec['use'],
  kinds: readonly (string | undefined)[],
  paths: string,
  more: Partial<FieldSpec> = {},
): FieldSpec[] {
  return kinds.flatMap((kind) => paths.split(' ').map((path) => ({ use, kind, path: path.split('/'), ...more })));
}

const inPod = (paths: string): string => paths.replace(/\S+/g, 'spec/template/spec/$&');
const inContainers = (paths: string): string => inPod(paths.replace(/\S+/g, 'containers/$& initContainers/$&'));

/** Kustomize's own table, for the kinds that can bear on AWX or EDA. */
function builtIn(use: FieldSpec['use']): FieldSpec[] {
  const create = { create: true };
  const pods = [...WORKLOADS, 'Job'];
  const names = (refersTo: string, kinds: string[], paths: string): FieldSpec[] =>
    fields(use, kinds, paths, { refersTo });
  switch (use) {
    case 'templateLabels':
      return fields(use, pods, 'spec/template/metadata/labels', create);
    case 'commonLabels':
      return [
        ...builtIn('templateLabels'),
        ...fields(use, WORKLOADS, 'spec/selector/matchLabels', create),
        ...fields(use, ['Service'], 'spec/selector', { ...create, version: 'v1' }),
      ];
    case 'commonAnnotations':
      return fields(use, pods, 'spec/template/metadata/annotations', create);
    case 'replicas':
      return fields(use, ['Deployment', 'StatefulSet', 'ReplicaSet', 'ReplicationController'], 'spec/replicas', create);
    case 'varReference':
      return [
        ...fields(use, [undefined], 'metadata/labels metadata/annotations'),
        ...fields(use, pods, inContainers('args command env/value')),
      ];
    case 'nameReference':
      return [
        ...names(
          'Secret',
          pods,
          `${inContainers('env/valueFrom/secretKeyRef/name envFrom/secretRef/name')} ${inPod('volumes/secret/secretName imagePullSecrets/name')}`,
        ),
        ...names(
          'ConfigMap',
          pods,
          `${inContainers('env/valueFrom/configMapKeyRef/name envFrom/configMapRef/name')} ${inPod('volumes/configMap/name')}`,
        ),
        ...names('PersistentVolumeClaim', pods, inPod('volumes/persistentVolumeClaim/claimName')),
        ...names('Secret', ['Ingress'], 'spec/tls/secretName'),
        ...names('PersistentVolume', ['PersistentVolumeClaim'], 'spec/volumeName'),
        ...names('StorageClass', ['PersistentVolume', 'PersistentVolumeClaim'], 'spec/storageClassName'),
      ];
    default:
      return [];
  }
}

const builtInOnce = memoizedByText((use) => builtIn(use as FieldSpec['use']));

export function fieldSpecsFor(use: FieldSpec['use'], configured: readonly FieldSpec[]): FieldSpec[] {
  return [...builtInOnce(use), ...configured.filter((spec) => spec.use === use)];
}

export function covers(spec: FieldSpec, manifest: Manifest): boolean {
  return (
    (!spec.kind || spec.kind === manifest.kind) &&
    (!spec.group || spec.group === groupOf(manifest)) &&
    (!spec.version || spec.version === versionOf(manifest))
  );
}

type Update = (field: Node | undefined, spec: FieldSpec) => Node | undefined;

function updated(node: Node | undefined, spec: FieldSpec, depth: number, update: Update): Node | undefined {
  const present = node?.value === null ? undefined : node;
  if (!present && !spec.create) return node;
  const step = spec.path[depth];
  if (step === undefined) return update(present, spec) ?? node;
  if (present?.type === 'list') {
    const items = present.items.map((item) => updated(item, spec, depth, update) ?? item);
    return items.every((item, index) => item === present.items[index]) ? present : listNode(items, present.origin);
  }
  if (present?.type === 'scalar') return present;
  const old = present?.entries.get(step);
  const child = updated(old?.node, spec, depth + 1, update);
  return child === old?.node ? node : withNode(present, [step], child, old?.key);
}

/** Updates every field that the specs lead to. A path goes through each item of a list on its way. */
export function updateFields(manifest: Manifest, specs: readonly FieldSpec[], update: Update): MapNode {
  let { node } = manifest;
  for (const spec of specs) {
    const result = spec.path.length && covers(spec, manifest) ? updated(node, spec, 0, update) : node;
    if (result?.type === 'map') node = result;
  }
  return node;
}
