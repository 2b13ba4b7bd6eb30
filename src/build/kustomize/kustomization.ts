import type { MapNode } from '../../model/node.ts';
import type { Ref } from '../../model/ref.ts';
import { below, nodeOf } from '../../model/ref.ts';
import { didYouMean } from '../../model/spelling.ts';
import { isList, isMap, stringAt, type Value } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { baseName, joinPath } from '../paths.ts';
import type { Layer } from './layer.ts';

const FILE_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export function isKustomizationFile(path: string): boolean {
  return FILE_NAMES.includes(baseName(path));
}

export function kustomizationIn(workspace: Workspace, directory: string): string | undefined {
  return FILE_NAMES.map((name) => joinPath(directory, name)).find((path) => workspace.has(path));
}

/** Undefined if the file cannot be read. */
export function isComponent(workspace: Workspace, file: string): boolean | undefined {
  const [document] = workspace.yaml(file, 'kustomize')?.documents ?? [];
  return document && stringAt(document.value, ['kind']) === 'Component';
}

export function isEmpty({ entries }: MapNode): boolean {
  return [...entries].every(([field, { node }]) => field === 'kind' || field === 'apiVersion' || node.value === null);
}

const SHAPES = {
  'a string': 'apiVersion kind namespace namePrefix nameSuffix',
  'a map': 'metadata commonLabels commonAnnotations generatorOptions helmGlobals openapi sortOptions',
  'a list': `resources bases components crds configurations configMapGenerator secretGenerator helmCharts
    helmChartInflationGenerator generators transformers validators patches patchesStrategicMerge patchesJson6902
    labels images imageTags replicas replacements vars buildMetadata`,
};

const FIELDS: ReadonlyMap<string, string> = new Map(
  Object.entries(SHAPES).flatMap(([shape, names]) => names.split(/\s+/).map((name) => [name, shape])),
);

/** The keys that an item of these lists may have. */
const ITEM_KEYS: ReadonlyMap<string, readonly string[]> = new Map([
  ['images', ['name', 'newName', 'newTag', 'digest', 'tagSuffix']],
  ['patches', ['path', 'patch', 'target', 'options']],
  ['configMapGenerator', ['name', 'namespace', 'behavior', 'literals', 'files', 'envs', 'env', 'options']],
  ['secretGenerator', ['name', 'namespace', 'behavior', 'literals', 'files', 'envs', 'env', 'options', 'type']],
]);

const shapeOf = (value: Value): string => (isList(value) ? 'a list' : isMap(value) ? 'a map' : `a ${typeof value}`);

function checkKey(layer: Layer, at: Ref, key: string, known: readonly string[]): void {
  if (known.includes(key)) return;
  const meant = didYouMean(key, known);
  // Kustomize ignores the case of a field's name.
  if (meant?.toLowerCase() === key.toLowerCase()) layer.skip(at, `${code(key)} is read only when spelt ${code(meant)}`);
  else
    layer.fail(
      { ...at, key: true },
      `kustomize has no field ${code(key)}${meant ? ` (did you mean ${code(meant)}?)` : ''}`,
    );
}

/** Reports the fields that kustomize would refuse. */
export function checkFields(layer: Layer, root: Ref): void {
  const node = nodeOf(root);
  if (node?.type !== 'map') return;
  if (!/^(?:Kustomization|Component|)$/.test(stringAt(node.value, ['kind']) ?? '')) {
    layer.fail(below(root, 'kind'), 'the `kind` of a kustomization must be `Kustomization` or `Component`');
  }
  for (const [field, entry] of node.entries) {
    const { value } = entry.node;
    const at = below(root, field);
    const shape = FIELDS.get(field);
    if (!shape) checkKey(layer, at, field, [...FIELDS.keys()]);
    else if (value !== null && shapeOf(value) !== shape) layer.fail(at, `${code(field)} must be ${shape}`);
    const keys = ITEM_KEYS.get(field);
    if (!keys || !isList(value)) continue;
    for (const [index, item] of value.entries()) {
      for (const key of isMap(item) ? Object.keys(item) : []) checkKey(layer, below(at, index, key), key, keys);
    }
  }
}
