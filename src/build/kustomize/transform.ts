import type { Ref } from '../../model/ref.ts';
import { below, itemsIn, nodeOf, textIn, valueIn } from '../../model/ref.ts';
import { code } from '../../model/wording.ts';
import { fieldSpecsFor, readFieldSpec } from './field-specs.ts';
import { setImage } from './images.ts';
import type { Layer } from './layer.ts';
import { addAffix, addLabels, addPairs, setNamespace, setReplicas } from './metadata.ts';
import { applyLegacyMergePatch, applyPatch } from './patches.ts';
import { applyReplacements } from './replacements.ts';

/** Applies a kustomization's fields to the resources that it has gathered, in kustomize's order. */
export function transform(layer: Layer, directory: string, root: Ref): void {
  for (const entry of itemsIn(root, 'patchesStrategicMerge')) applyLegacyMergePatch(layer, directory, entry);
  for (const entry of itemsIn(root, 'patches')) applyPatch(layer, directory, entry, 'patches');
  setNamespace(layer, below(root, 'namespace'));
  addAffix(layer, below(root, 'namePrefix'), 'prefix');
  addAffix(layer, below(root, 'nameSuffix'), 'suffix');
  for (const entry of itemsIn(root, 'labels')) addLabels(layer, entry);
  for (const [use, field] of [
    ['commonLabels', 'labels'],
    ['commonAnnotations', 'annotations'],
  ] as const) {
    if (nodeOf(root, use)) addPairs(layer, below(root, use), field, fieldSpecsFor(use, layer.fieldSpecs));
  }
  for (const entry of itemsIn(root, 'patchesJson6902')) applyPatch(layer, directory, entry, 'patchesJson6902');
  for (const entry of itemsIn(root, 'replicas')) setReplicas(layer, entry);
  for (const entry of [...itemsIn(root, 'images'), ...itemsIn(root, 'imageTags')]) setImage(layer, entry);
  for (const entry of itemsIn(root, 'replacements')) applyReplacements(layer, directory, entry);
}

/** One of kustomize's own transformers, configured as an object under `transformers`. */
export function runTransformer(layer: Layer, directory: string, root: Ref): void {
  const kind = textIn(root, 'kind');
  const specs = itemsIn(root, 'fieldSpecs').map((at) => readFieldSpec('commonLabels', at));
  switch (textIn(root, 'apiVersion') === 'builtin' && kind) {
    case 'PatchTransformer':
      applyPatch(layer, directory, root, 'patches');
      break;
    case 'ReplacementTransformer':
      for (const entry of itemsIn(root, 'replacements')) applyReplacements(layer, directory, entry);
      break;
    case 'NamespaceTransformer':
      setNamespace(layer, below(root, 'metadata', 'namespace'), valueIn(root, 'unsetOnly') === true);
      break;
    case 'ImageTagTransformer':
      setImage(layer, below(root, 'imageTag'));
      break;
    case 'LabelTransformer':
      addPairs(layer, below(root, 'labels'), 'labels', specs);
      break;
    case 'AnnotationsTransformer':
      addPairs(layer, below(root, 'annotations'), 'annotations', specs);
      break;
    default:
      layer.skip(root, `the transformer ${code(kind)} is not run, so its changes are not seen`);
  }
}
