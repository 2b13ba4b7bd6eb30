import { isDeepStrictEqual } from 'node:util';
import { isMap } from '../../src/model/value.ts';

/** What a recording pins down: no nulls, empty collections or checksums, and of a Secret only its key names. */
export function essence(value, key?) {
  if (Array.isArray(value)) return value.length ? value.map((item) => essence(item) ?? {}) : undefined;
  if (!isMap(value)) return value ?? undefined;
  const { data, stringData, ...rest } = value;
  const entries = Object.entries(
    value.kind === 'Secret' ? { ...rest, keys: Object.keys({ ...data, ...stringData }).sort() } : value,
  )
    .map(([name, item]) => [name, name.startsWith('checksum-') ? undefined : essence(item, name)])
    .filter(([, item]) => item !== undefined);
  return entries.length || key === 'emptyDir' ? Object.fromEntries(entries) : undefined;
}

/** `actual`, rewritten to equal `expected` wherever a recording leaves freedom: wildcards, and the order of objects. */
export function alignedWith(expected, actual) {
  if (expected === '<any>') return expected;
  if (expected?.$lines) return { $lines: expected.$lines.filter((line) => String(actual).split('\n').includes(line)) };
  if (isMap(expected) && isMap(actual)) {
    return Object.fromEntries(
      Object.keys({ ...expected, ...actual }).map((key) => [key, alignedWith(expected[key], actual[key])]),
    );
  }
  if (!Array.isArray(expected) || !Array.isArray(actual)) return actual;
  if (!expected.some(isMap)) return actual.map((item, index) => alignedWith(expected[index], item));
  const unmatched = [...actual];
  const matched = expected.filter((item) => {
    const index = unmatched.findIndex(
      (other) => other.kind === item.kind && isDeepStrictEqual(alignedWith(item, other), item),
    );
    return index >= 0 && unmatched.splice(index, 1);
  });
  return [...matched, ...unmatched];
}
