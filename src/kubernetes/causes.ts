import { isPlaceholder } from '../model/placeholder.ts';
import { type Path, startsWith, type ValueMap, valueAt } from '../model/value.ts';
import type { Violation } from './violation.ts';

/** Unknown fields in one map that are considered, so that the work stays linear. */
const MAX_STRAYS = 20;

const keyOf = (path: Path): string => JSON.stringify(path);
const prefixesOf = (path: Path): Path[] => path.map((_, index) => path.slice(0, index + 1));

/**
 * Leaves one violation for each mistake. `decoded` holds wrong types and unknown fields, and `checked` what the checks
 * then found. They read a placeholder or a wrong type as a zero value, and a misspelt field as an absent one.
 */
export function causesOnly(
  object: ValueMap,
  decoded: readonly Violation[],
  checked: readonly Violation[],
): Violation[] {
  const undecodable = new Set(decoded.filter(({ outcome }) => outcome === 'refused').map(({ path }) => keyOf(path)));
  const isUnknown = (path: Path): boolean =>
    prefixesOf(path).some((prefix) => undecodable.has(keyOf(prefix)) || isPlaceholder(valueAt(object, prefix)));
  const sound = checked.filter(({ path, key, related = [] }) => {
    if (key ? isPlaceholder(String(path.at(-1))) : isUnknown(path)) return false;
    return !related.some(isUnknown);
  });

  // An unknown field stands in for what its map lacks, if it evidently means that or the whole map is at fault.
  const causes = [...decoded];
  const strays = new Map<string, number[]>();
  for (const [index, { outcome, path }] of decoded.entries()) {
    if (outcome !== 'unknown') continue;
    const map = keyOf(path.slice(0, -1));
    strays.set(map, (strays.get(map) ?? []).concat(index).slice(0, MAX_STRAYS));
  }
  for (const violation of sound) {
    const lacking = [violation.path, ...(violation.related ?? [])].filter(
      (path) => valueAt(object, path) === undefined,
    );
    const means = (index: number): boolean =>
      decoded[index]?.related?.some((meant) => lacking.some((path) => startsWith(path, meant))) ?? false;
    const nearby = lacking.flatMap(prefixesOf).flatMap((prefix) => strays.get(keyOf(prefix)) ?? []);
    const inside = strays.get(keyOf(violation.path)) ?? [];
    const index = nearby.find(means) ?? inside.find((each) => decoded[each]?.related) ?? inside[0];
    const stray = index === undefined ? undefined : causes[index];
    if (index === undefined || !stray || violation.versions) causes.push(violation);
    else if (stray.outcome === 'unknown') {
      const outcome = violation.outcome === 'altered' ? 'unknown' : violation.outcome;
      causes[index] = { ...stray, outcome, reason: `${stray.reason}, and without it ${violation.reason}` };
    }
  }
  return causes;
}
