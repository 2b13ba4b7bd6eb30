import type { Cluster } from '../model/cluster.ts';
import type { Installation } from '../model/installation.ts';
import type { Admission, Rendering } from '../model/rendering.ts';

export function render(_installation: Installation, _admission: Admission, _cluster: Cluster): Rendering | undefined {
  return undefined;
}

export function isRendered(_kind: string, _release: string): boolean {
  return false;
}
