import type { Manifest } from '../../model/build.ts';
import { below, itemsIn, rootOf } from '../../model/ref.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Delivery } from '../delivery/context.ts';
import { renderFluxRelease } from '../helm/index.ts';
import { buildGenerated } from '../kustomize/amend.ts';
import { traced } from '../output.ts';
import { kustomizeFields } from './kustomization.ts';

/** A HelmRelease: its chart, and then each post-renderer. */
export function fluxRelease(workspace: Workspace, release: Manifest): Delivery {
  const { origin } = release.node;
  return {
    render: (find) =>
      itemsIn(rootOf(release.node), 'spec', 'postRenderers').reduce(
        (given, renderer) =>
          buildGenerated(workspace, { directory: '.', origin, given }, kustomizeFields(below(renderer, 'kustomize'))),
        traced(workspace, () => renderFluxRelease(workspace, release, find)),
      ),
  };
}
