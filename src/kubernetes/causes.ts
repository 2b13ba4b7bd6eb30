import { groupBy } from '../model/groups.ts';
import { isPlaceholder } from '../model/placeholder.ts';
import { type Path, startsWith, type ValueMap, valueAt } from '../model/value.ts';
import { renaming, type Violation } from './violation.ts';

/** Unknown fields in one map that are considered, so that the work stays linear. */
const MAX_STRAYS = 20;

const keyOf = (path: Path): string => JSON.stringify(path);
/** From the root down to `path` itself. */
const prefixesOf = (path: Path): Path[] => [[], ...path.map((_, index) => path.slice(0, index + 1))];

/** The checks read a placeholder or a wrong type as a zero value, so what they conclude from one does not count. */
function soundOnly(object: ValueMap, decoded: readonly Violation[], checked: readonly Violation[]): Violation[] {
  const undecodable = new Set(decoded.filter(({ outcome }) => outcome === 'refused').map(({ path }) => keyOf(path)));
  const isUnknown = (path: Path): boolean =>
    prefixesOf(path).some((prefix) => undecodable.has(keyOf(prefix)) || isPlaceholder(valueAt(object, prefix)));
  return checked.filter(
    ({ path, key, related = [] }) => !(key ? isPlaceholder(path.at(-1)) : isUnknown(path)) && !related.some(isUnknown),
  );
}

/** The unknown field that was written in place of what `violation` misses. */
function standIn(violation: Violation, object: ValueMap, straysIn: (map: Path) => Violation[]): Violation | undefined {
  const { path, related = [] } = violation;
  const lacking = [path, ...related].filter((each) => (valueAt(object, each) ?? null) === null);
  const means = (stray: Violation): boolean =>
    stray.related?.some((meant) => lacking.some((each) => startsWith(each, meant))) ?? false;
  const inside = straysIn(path);
  const beside = lacking[0] === path ? straysIn(path.slice(0, -1)).filter((stray) => !stray.related) : [];
  return (
    lacking.flatMap(prefixesOf).flatMap(straysIn).find(means) ??
    inside.find((stray) => stray.related) ??
    inside[0] ??
    (beside.length === 1 ? beside[0] : undefined)
  );
}

function merged(stray: Violation, violation: Violation): Violation {
  const [written, wanted] = [String(stray.path.at(-1)), String(violation.path.at(-1))];
  // As when `name` is written for `claimName`, or `secretName` for `name`.
  const endsAlike = (a: string, b: string): boolean => a.toLowerCase().endsWith(b.toLowerCase());
  const isEvident =
    !stray.related &&
    stray.path.length === violation.path.length &&
    (endsAlike(written, wanted) || endsAlike(wanted, written) || (written === 'key' && wanted === 'name'));
  return {
    ...stray,
    outcome: violation.outcome === 'altered' ? 'unknown' : violation.outcome,
    reason: `${stray.reason}, and ${violation.reason}`,
    repairs: isEvident ? [renaming(stray.path, wanted)] : stray.repairs,
  };
}

/** Leaves one violation for each mistake. `decoded` holds wrong types and unknown fields, and `checked` all else. */
export function causesOnly(
  object: ValueMap,
  decoded: readonly Violation[],
  checked: readonly Violation[],
): Violation[] {
  const strays = groupBy(
    decoded.filter(({ outcome }) => outcome === 'unknown'),
    ({ path }) => keyOf(path.slice(0, -1)),
  );
  const straysIn = (map: Path): Violation[] => strays.get(keyOf(map))?.slice(0, MAX_STRAYS) ?? [];
  const replaced = new Map<Violation, Violation>();
  const others = soundOnly(object, decoded, checked).filter((violation) => {
    const stray = violation.versions ? undefined : standIn(violation, object, straysIn);
    if (stray && replaced.get(stray)?.outcome !== 'refused') replaced.set(stray, merged(stray, violation));
    return !stray;
  });
  return [...decoded.map((violation) => replaced.get(violation) ?? violation), ...others];
}
