import { type Manifest, manifestOf } from '../../../model/build.ts';
import type { MapNode, Origin } from '../../../model/node.ts';
import { type Draft, drafted } from './chart.ts';

/** What one feature of the chart contributes. */
export interface Part {
  readonly manifests: readonly Manifest[];
  /** Fields for the AWX resource's spec. The user's own win over them. */
  readonly spec: Readonly<Record<string, Draft>>;
}

export const NO_PART: Part = { manifests: [], spec: {} };

/** An object of the core API group. */
export function coreObject(kind: string, name: Draft, body: Readonly<Record<string, Draft>>, origin: Origin): Manifest {
  return manifestOf(drafted({ apiVersion: 'v1', kind, metadata: { name }, ...body }, origin) as MapNode);
}
