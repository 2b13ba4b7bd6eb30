import type { OperatorInstall } from '../../model/build.ts';
import type { Change } from '../../model/fix.ts';
import { setTo } from '../../model/fix.ts';
import type { Node } from '../../model/node.ts';
import { listAt, type Path, stringAt, type Value } from '../../model/value.ts';

/** The kustomization that brings in the operator, as a remote base or as a chart. */
export function kustomizationOf({ at }: OperatorInstall): Node | undefined {
  return ['resources', 'bases', 'helmCharts'].includes(String(at.path[0])) ? at.root : undefined;
}

function appendTo(root: Node, path: Path, item: Value): Change[] {
  const { length } = listAt(root.value, path);
  return [setTo({ root, path: length ? [...path, length] : path }, length ? item : [item])];
}

/** Adds a patch or an image to what kustomize does to the operator: in its kustomization, or as a Flux post-renderer. */
export function appendToKustomization(install: OperatorInstall, key: 'patches' | 'images', item: Value): Change[] {
  const { root } = install.at;
  if (stringAt(root.value, ['kind']) === 'HelmRelease')
    return appendTo(root, ['spec', 'postRenderers'], { kustomize: { [key]: [item] } });
  return kustomizationOf(install) ? appendTo(root, [key], item) : [];
}
