import { isList, isMap, type Path, type Value, valueAt } from '../model/value.ts';

/** Stands for each item of a list, or each key of a map. */
const EACH = Symbol('each');

export type PathPattern = readonly (string | number | typeof EACH)[];

const STEP = /(?:^|\.)([\w/-]+)|\[(?:(\d+)|"([^"]+)"|\*)\]/gy;

/** Reads `spec.ingress_hosts[*].hostname` or `metadata.labels["example.com/team"]`. Undefined if it is no path. */
export function parsePath(text: string): PathPattern | undefined {
  const steps = [...text.matchAll(STEP)];
  if (!steps.length || steps.map(([step]) => step).join('') !== text) return undefined;
  return steps.map(([, name, index, quoted]) => name ?? quoted ?? (index ? Number(index) : EACH));
}

/** The paths that a pattern stands for in a value. Only `[*]` needs anything to be there. */
export function expandPath(pattern: PathPattern, root: Value): Path[] {
  return pattern.reduce<Path[]>(
    (paths, step) =>
      paths.flatMap((path) => {
        if (step !== EACH) return [[...path, step]];
        const value = valueAt(root, path);
        const keys = isList(value) ? [...value.keys()] : isMap(value) ? Object.keys(value) : [];
        return keys.map((key) => [...path, key]);
      }),
    [[]],
  );
}

/** The steps before the first `[*]`, with which every path of the pattern starts. */
export function stemOf(pattern: PathPattern): Path {
  const end = pattern.indexOf(EACH);
  return pattern.slice(0, end < 0 ? undefined : end).filter((step) => step !== EACH);
}
