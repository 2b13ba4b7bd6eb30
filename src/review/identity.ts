import type { Node } from '../model/node.ts';
import type { Problem } from '../model/problem.ts';
import type { Ref } from '../model/ref.ts';
import { isList, isMap, stringAt } from '../model/value.ts';
import { resolve, spellingOf } from '../yaml/resolve.ts';

const NAMING_KEYS = ['name', 'setting', 'hostname', 'key', 'topologyKey', 'ip'];

/** A path in which list items go by name, so that inserting an item does not make its neighbours look new. */
function stablePath(ref: Ref): string {
  const { trail } = resolve(ref);
  const steps = ref.path.map((step, depth) => {
    const list = trail[depth]?.value;
    if (typeof step !== 'number' || !isList(list)) return step;
    const nameOf = (item: unknown): unknown =>
      isMap(item) ? NAMING_KEYS.map((key) => item[key]).find(Boolean) : undefined;
    const name = nameOf(list[step]);
    const twins = list.slice(0, step).filter((item) => nameOf(item) === name).length;
    return [name ?? null, twins];
  });
  return JSON.stringify(steps);
}

/** The object that a problem is in, by its name as written, which no prefix or hash changes. */
function nameOfRoot(root: Node): string {
  const kind = stringAt(root.value, ['kind']);
  return kind ? `${kind} ${spellingOf({ root, path: ['metadata', 'name'] }) ?? ''}` : '';
}

/** Identifies a problem within its installation or build, from one revision to another. */
export function problemKey(rule: string, { at, variant }: Problem, resource: Node | undefined): string {
  const root = at.root === resource ? '' : nameOfRoot(at.root) || at.root.origin.source.file;
  return `${rule} ${root} ${stablePath(at)} ${variant ?? ''}`;
}

/** Identifies a finding from one push to the next. Comments store its digest, so its recipe must not change. */
export function fingerprintOf(
  rule: string,
  { at, variant }: Problem,
  file: string,
  occurrence: (key: string) => number,
): string {
  const key = JSON.stringify([rule, file, nameOfRoot(at.root), stablePath(at), variant ?? '']);
  return `${key}${occurrence(key)}`;
}
