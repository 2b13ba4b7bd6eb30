import type { Installation } from '../model/installation.ts';
import { declaringFile, labelOf } from '../model/installation.ts';

/** From the strongest sign that two installations are the same one to the weakest. */
const IDENTITIES: readonly ((installation: Installation) => string)[] = [
  ({ id }) => id,
  (installation) => `${labelOf(installation)} ${declaringFile(installation)}`,
  labelOf,
  ({ resource, build }) => `${resource.kind} ${resource.name} ${build.file}`,
  ({ resource, build }) => `${resource.kind} ${build.file}`,
  (installation) => `${installation.resource.kind.toLowerCase()} ${declaringFile(installation)}`,
];

function byUniqueKey(
  installations: Iterable<Installation>,
  keyOf: (each: Installation) => string,
): Map<string, Installation | undefined> {
  const unique = new Map<string, Installation | undefined>();
  for (const installation of installations) {
    const key = keyOf(installation);
    unique.set(key, unique.has(key) ? undefined : installation);
  }
  return unique;
}

export interface Pairing {
  /** For each later installation, its earlier self. */
  readonly earlierOf: ReadonlyMap<Installation, Installation>;
  readonly removed: readonly Installation[];
}

/** Follows installations from one revision to another, across renames and moves. */
export function pair(earlier: readonly Installation[], later: readonly Installation[]): Pairing {
  const [unpairedEarlier, unpairedLater] = [new Set(earlier), new Set(later)];
  const earlierOf = new Map<Installation, Installation>();
  for (const keyOf of IDENTITIES) {
    const candidates = byUniqueKey(unpairedEarlier, keyOf);
    for (const [key, installation] of candidates.size ? byUniqueKey(unpairedLater, keyOf) : []) {
      const match = candidates.get(key);
      if (!installation || !match) continue;
      earlierOf.set(installation, match);
      unpairedEarlier.delete(match);
      unpairedLater.delete(installation);
    }
  }
  // Split into two overlays, or moved to a tool that leaves the namespace open: it is still there, and not deleted.
  const names = new Set(unpairedEarlier.size ? [...unpairedLater].map(labelOf) : []);
  const remains = (each: Installation): boolean =>
    names.has(labelOf(each)) || names.has(`${each.resource.kind} ${each.resource.name}`);
  return { earlierOf, removed: [...unpairedEarlier].filter((each) => !remains(each)) };
}
