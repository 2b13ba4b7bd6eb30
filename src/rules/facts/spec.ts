import type { Fix } from '../../model/fix.ts';
import { fix, setTo } from '../../model/fix.ts';
import type { Installation } from '../../model/installation.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import type { Ref } from '../../model/ref.ts';
import { compareReleases, inRange, type ReleaseRange } from '../../model/releases.ts';
import type { Evaluation } from '../../model/rule.ts';
import { isMap, overlaps, type Path, type Value, valueAt } from '../../model/value.ts';

export function runs(
  { operator, release }: Installation,
  name: Installation['operator'],
  range: ReleaseRange,
): boolean {
  return operator === name && inRange(release.version, range);
}

/** Before 0.10.0 every field of an AWX had a prefix. */
function keyOf({ operator, release }: Installation, field: Path[number] = ''): Path[number] {
  return operator === 'awx' && compareReleases(release.version, '0.10.0') < 0 ? `tower_${field}` : field;
}

function pathOf(installation: Installation, path: Path): Path {
  return ['spec', keyOf(installation, path[0]), ...path.slice(1)];
}

export function specRef(installation: Installation, ...path: Path): Ref {
  return { root: installation.resource.node, path: pathOf(installation, path) };
}

/** A field as the repository writes it, without the CRD's defaults. */
export function written(installation: Installation, ...path: Path): Value | undefined {
  const { spec } = installation.resource.node.value;
  const value = isMap(spec) ? spec[keyOf(installation, path[0])] : undefined;
  return (value !== undefined && path.length > 1 ? valueAt(value, path.slice(1)) : value) ?? undefined;
}

export function writtenText(installation: Installation, ...path: Path): string | undefined {
  const value = written(installation, ...path);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** The operators compare such fields in lower case. */
export function writtenWord(installation: Installation, field: string): string | undefined {
  return writtenText(installation, field)?.toLowerCase();
}

/** Whether a field's real value is unknown: it is filled in later, or the API server never accepted it. */
export function isUnknown({ installation, admission }: Evaluation, ...path: Path): boolean {
  const full = pathOf(installation, path);
  const wasRefused = admission.refused.some((refused) => overlaps(full, refused));
  return wasRefused || isPlaceholder(written(installation, ...path));
}

/** Whether the renderer has found that a field is not read, or does not parse. Nothing more need be said of its value. */
export function isUnusable({ rendering }: Evaluation, { path }: Ref): boolean {
  return (rendering?.problems ?? []).some(
    ({ rule, at }) => ['ignored-field', 'shadowed-field', 'pasted-yaml'].includes(rule) && overlaps(path, at.path),
  );
}

/** The first of these fields that the repository writes, or else the resource's name. */
export function firstWritten(installation: Installation, ...paths: readonly Path[]): Ref {
  const path = paths.find((each) => written(installation, ...each) !== undefined);
  return path ? specRef(installation, ...path) : metadataRef(installation, 'name');
}

export function metadataRef({ resource }: Installation, key: 'name' | 'namespace'): Ref {
  return { root: resource.node, path: ['metadata', key] };
}

export function fixSetting(title: string, at: Ref, value: Value): () => Fix[] {
  return () => [fix(title, setTo(at, value))];
}
