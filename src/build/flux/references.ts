import type { Manifest } from '../../model/build.ts';
import type { Ref } from '../../model/ref.ts';
import { specOf, textIn } from '../../model/ref.ts';

export type FindManifest = (kind: string, name: string, namespace: string | undefined) => Manifest | undefined;

/** The `spec` of the object that a reference such as `sourceRef` names. */
export function referencedSpec(reference: Ref, namespace: string | undefined, find: FindManifest): Ref | undefined {
  const kind = textIn(reference, 'kind') ?? '';
  const manifest = find(kind, textIn(reference, 'name') ?? '', textIn(reference, 'namespace') ?? namespace);
  return manifest && specOf(manifest);
}
