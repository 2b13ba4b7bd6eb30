import type { Manifest, OperatorInstall } from '../../model/build.ts';
import { stringAt } from '../../model/value.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { withDeployment } from '../operator/detect.ts';
import type { Output } from '../output.ts';
import { buildBase } from './gather.ts';
import { Layer, type Resource } from './layer.ts';
import { withNameHash } from './name-hash.ts';
import { expandVariables, followRenames } from './references.ts';

function isLocalConfig({ node }: Resource): boolean {
  const mark = stringAt(node.value, ['metadata', 'annotations', 'config.kubernetes.io/local-config']);
  return mark !== undefined && mark !== 'false';
}

/** The steps that kustomize takes once, on the outermost kustomization. */
export function finish(layer: Layer): Output {
  layer.resources = layer.resources.map(withNameHash);
  followRenames(layer);
  expandVariables(layer);
  const manifests: Manifest[] = [];
  const operators: OperatorInstall[] = [...layer.operators];
  for (const resource of layer.resources) {
    const { apiVersion, kind, name, namespace, node, trail, install } = resource;
    const manifest = { apiVersion, kind, name, namespace, node, inputs: new Set(trail) };
    if (install) operators.push(withDeployment(install, manifest));
    else if (!isLocalConfig(resource)) manifests.push(manifest);
  }
  return { manifests, operators, problems: [...layer.problems], gaps: [...layer.gaps] };
}

/** A fresh layer that holds a kustomization's resources, ready for more changes. */
export function layerOf(workspace: Workspace, file: string): Layer {
  const layer = new Layer(workspace);
  layer.absorb(buildBase(workspace, file), file);
  return layer;
}
