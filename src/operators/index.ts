import type { Cluster } from '../model/cluster.ts';
import type { Installation } from '../model/installation.ts';
import { compareReleases } from '../model/releases.ts';
import type { Admission, Rendering } from '../model/rendering.ts';
import { renderAwx } from './awx/index.ts';
import { renderEda } from './eda/index.ts';
import { renderMeshIngress } from './mesh/index.ts';
import { FIRST_MESH_RELEASE } from './mesh/releases.ts';

interface Renderer {
  /** The oldest release that is modelled. */
  readonly since: string;
  render(installation: Installation, admission: Admission, cluster: Cluster): Rendering;
}

const RENDERERS = new Map<string, Renderer>([
  ['AWX', { since: '1.0.0', render: renderAwx }],
  ['AWXMeshIngress', { since: FIRST_MESH_RELEASE, render: renderMeshIngress }],
  ['EDA', { since: '1.0.0', render: renderEda }],
]);

export function isRendered(kind: string, release: string): boolean {
  const renderer = RENDERERS.get(kind);
  return renderer !== undefined && compareReleases(release, renderer.since) >= 0;
}

/** What the operator would create for a resource. Undefined for a kind or a release that is not modelled. */
export function render(installation: Installation, admission: Admission, cluster: Cluster): Rendering | undefined {
  const { kind } = installation.resource;
  if (!isRendered(kind, installation.release.version)) return undefined;
  return RENDERERS.get(kind)?.render(installation, admission, cluster);
}
