import { isList, isMap, type Path, type Value } from '../model/value.ts';
import { code } from '../model/wording.ts';

/** For example "`name` in `volumes`", or "an item of `hosts`". */
export function describeField(path: Path): string {
  const [last, outer] = path.filter((step) => typeof step === 'string').reverse();
  if (typeof path.at(-1) === 'number') return `an item of ${code(last)}`;
  return outer === undefined || outer === 'spec' ? code(last) : `${code(last)} in ${code(outer)}`;
}

export function describeKey(path: Path): string {
  return `the key ${describeField(path)}`;
}

/** What a value is, without showing it. */
export function describeShape(value: Value): string {
  if (isList(value)) return 'a list';
  if (isMap(value)) return 'a map';
  return typeof value === 'string' ? 'text' : `a ${typeof value}`;
}

/** What a field holds, worded to follow its name. */
export function describeValue(value: Value | undefined): string {
  if (value === undefined) return 'is missing';
  if (value === null || value === '' || (isList(value) && !value.length)) return 'is empty';
  if (typeof value === 'object') return 'is set';
  // Text with `=` may be a whole `NAME=password` pair.
  return `is ${code(String(value).replace(/=.+/s, '=…'))}`;
}
