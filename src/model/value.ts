/** Plain data, as the API server sees it. */
export type Value = Scalar | readonly Value[] | ValueMap;
export type Scalar = null | boolean | number | string;
export interface ValueMap {
  readonly [key: string]: Value | undefined;
}

export type Path = readonly (string | number)[];

export function isMap(value: unknown): value is ValueMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export const isList: (value: unknown) => value is readonly Value[] = Array.isArray;

export function childOf(value: Value | undefined, step: Path[number]): Value | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (isList(value)) return typeof step === 'number' ? value[step] : undefined;
  return Object.hasOwn(value, step) ? value[step] : undefined;
}

export function valueAt(root: Value | undefined, path: Path): Value | undefined {
  let value = root;
  // Counted loops, here and in `nodeAt`: most runs end before V8 would optimise an iterator away.
  for (let depth = 0; depth < path.length && value !== undefined; depth += 1) value = childOf(value, path[depth] ?? '');
  return value;
}

export function stringAt(root: Value | undefined, path: Path): string | undefined {
  const value = valueAt(root, path);
  return typeof value === 'string' ? value : undefined;
}

export function listAt(root: Value | undefined, path: Path): readonly Value[] {
  const value = valueAt(root, path);
  return isList(value) ? value : [];
}

export function mapAt(root: Value | undefined, path: Path): ValueMap {
  const value = valueAt(root, path);
  return isMap(value) ? value : {};
}

/** The least structure that has `value` at `path`. */
export function nested(path: Path, value: Value): Value {
  return path.reduceRight<Value>((inner, step) => (typeof step === 'number' ? [inner] : { [step]: inner }), value);
}

/** What `if` makes of a value in Jinja and in Go templates alike. The text "false" is true. */
export function isTruthy(value: Value | undefined): boolean {
  return isList(value) || isMap(value) ? Object.keys(value).length > 0 : Boolean(value);
}

/** Whether a text at any depth passes the test. Keys do not count. */
export function someText(value: Value | undefined, test: (text: string) => boolean): boolean {
  if (typeof value === 'string') return test(value);
  return typeof value === 'object' && value !== null && Object.values(value).some((item) => someText(item, test));
}

/** Undefined if the text is not JSON. */
export function parseJson(text: string): Value | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whether one path leads to, or through, the other. */
export function overlaps(a: Path, b: Path): boolean {
  return startsWith(a, b) || startsWith(b, a);
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((step, index) => step === path[index]);
}

/** For example `spec.ingress_hosts[0].hostname`. */
export function formatPath(path: Path): string {
  return path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index ? `.${step}` : step)).join('');
}
