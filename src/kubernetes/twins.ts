import { isList, isMap, stringAt, type Value, type ValueMap } from '../model/value.ts';
import { DNS_LABEL } from './names.ts';

const MAX_ENTRIES = 200;

/** Several times faster than `isDeepStrictEqual`, which would cost more than it saves here. */
export function isSame(a: Value | undefined, b: Value | undefined, ignoredKey?: string): boolean {
  if (a === b) return true;
  if (isList(a)) return isList(b) && a.length === b.length && a.every((item, index) => isSame(item, b[index]));
  if (!isMap(a) || !isMap(b)) return false;
  let count = 0;
  for (const key in a) {
    count += 1;
    if (key === ignoredKey) continue;
    if (a[key] === undefined || (a[key] !== b[key] && !isSame(a[key], b[key]))) return false;
  }
  return count === Object.keys(b).length;
}

/**
 * Overlays of one base render mostly the same objects, each in a namespace of its own. This judges an object only if
 * it differs from the last one of its kind and name in more than that. `judge` must treat all valid namespaces alike.
 */
export function skippingTwins<T>(judge: (object: ValueMap) => T): (object: ValueMap) => T {
  const last = new Map<string, { object: ValueMap; verdict: T }>();
  return (object) => {
    if (DNS_LABEL.flaw(stringAt(object, ['metadata', 'namespace']) ?? '')) return judge(object);
    const key = `${object.kind}/${stringAt(object, ['metadata', 'name'])}`;
    const twin = last.get(key);
    if (twin && isSame(object, twin.object, 'metadata') && isSame(object.metadata, twin.object.metadata, 'namespace')) {
      return twin.verdict;
    }
    const verdict = judge(object);
    if (last.size >= MAX_ENTRIES) last.clear();
    last.set(key, { object, verdict });
    return verdict;
  };
}
