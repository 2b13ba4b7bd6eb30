import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'yaml';
import { podSpecPath } from '../../../src/kubernetes/pod/location.ts';
import { fieldType, type Type, typeNamed } from '../../../src/kubernetes/types.ts';
import { formatPath, isList, isMap, type Path, type Value, type ValueMap, valueAt } from '../../../src/model/value.ts';
import { Random } from '../../support/random.ts';
import { anyKey, anyValue, mistyped, plausibleValue } from './values.ts';

interface Part {
  readonly kind?: string;
  readonly at: Path;
  readonly values: readonly Value[];
}

interface Site {
  readonly path: Path;
  readonly type: Type;
}

interface Mutant {
  readonly object: ValueMap;
  /** What was done to it, in order. */
  readonly steps: readonly string[];
}

type Container = Record<string | number, Value>;

const PARTS: readonly Part[] = parse(readFileSync(new URL('parts.yaml', import.meta.url), 'utf8'));
/** They choose the address of the request, or are checked against the state of the cluster. */
const FIXED = /^(?:apiVersion|kind|metadata|metadata\.namespace|spec\.clusterIP)$/;

function put(object: ValueMap, path: Path, value: Value): Path {
  let container = object as Container;
  const steps = path.map((step, index) => {
    const key = step === '-' ? Object.keys(container).length : step;
    if (index === path.length - 1) container[key] = value;
    else {
      container[key] ??= path[index + 1] === '-' ? [] : {};
      container = container[key] as Container;
    }
    return key;
  });
  if (!path.length) Object.assign(object, value);
  return steps;
}

/** Adds a valid part and returns its path. */
function graft(object: ValueMap, random: Random): Path | undefined {
  const pod = podSpecPath(object);
  const parts = PARTS.filter(({ kind }) => (kind ? kind === object.kind : pod));
  if (!parts.length) return undefined;
  const { kind, at, values } = random.pick(parts);
  if (pod && at.includes('volumeMounts')) put(object, [...pod, 'volumes', '-'], { name: 'spare', emptyDir: {} });
  return put(object, kind || !pod ? at : [...pod, ...at], structuredClone(random.pick(values)));
}

function sitesOf(value: Value | undefined, type: Type | undefined, path: Path): Site[] {
  if (!type || value === undefined) return [];
  const children = isList(value) ? [...value.entries()] : isMap(value) ? Object.entries(value) : [];
  return [
    { path, type },
    ...children.flatMap(([step, child]) => sitesOf(child, fieldType(type, step), [...path, step])),
  ];
}

/** One change at a site. Only a part that a spec can fill in gains fields, as the templates fix the others. */
function damage(object: ValueMap, { path, type }: Site, mayGrow: boolean, random: Random): string {
  const [step = '', parent] = [path.at(-1), valueAt(object, path.slice(0, -1)) as Container];
  const value = parent[step] as Value;
  const key = String(path.findLast((each) => typeof each === 'string'));
  const set = (at: Path, to: Value): string => `set ${formatPath(put(object, at, to))} to ${JSON.stringify(to)}`;
  const remove = (): string => {
    if (Array.isArray(parent)) parent.splice(Number(step), 1);
    else delete parent[step];
    return `remove ${formatPath(path)}`;
  };
  const changes = [remove, () => set(path, anyValue(random))];
  const often = (change: () => string): number => changes.push(change, change, change);
  if (typeof step === 'string') changes.push(() => `${remove()}, ${set(path.with(-1, mistyped(step, random)), value)}`);
  if (typeof value === 'string') often(() => set(path, mistyped(value, random)));
  if (typeof value !== 'object') often(() => set(path, plausibleValue(type, key, random)));
  if (isList(value) && value.length) often(() => set([...path, '-'], structuredClone(random.pick(value))));
  if (isMap(value) && (type.kind === 'map' || (mayGrow && type.kind === 'struct'))) {
    const added = anyKey(type, random);
    often(() => set([...path, added], plausibleValue(fieldType(type, added) ?? type, added, random)));
  }
  return random.pick(changes)();
}

function mutate(original: ValueMap, random: Random): Mutant {
  const object = structuredClone(original);
  const part = random.chance(0.7) ? graft(object, random) : undefined;
  const steps = part
    ? [`add ${formatPath(part)}: ${JSON.stringify(part.length ? valueAt(object, part) : object.type)}`]
    : [];
  for (let count = random.pick([1, 1, 1, 2, 3]); count > 0; count -= 1) {
    const root = part ?? [];
    const type = root.reduce<Type | undefined>(
      (each, step) => each && fieldType(each, step),
      typeNamed(String(object.kind)),
    );
    const sites = sitesOf(valueAt(object, root), type, root).filter(
      ({ path }) => path.length && !FIXED.test(formatPath(path)),
    );
    // Each field gets the same share, however many mounts or labels repeat it.
    const shapeOf = ({ path }: Site): string => path.filter((step) => typeof step === 'string').join();
    const shape = random.pick([...new Set(sites.map(shapeOf))]);
    const site = random.pick(sites.filter((each) => shapeOf(each) === shape));
    if (site) steps.push(damage(object, site, root.length > 0, random));
  }
  // A change can happen to leave a value as it was.
  return isDeepStrictEqual(object, original) ? mutate(original, random) : { object, steps };
}

export function* mutants(originals: readonly ValueMap[], seed: number, count: number): Generator<Mutant> {
  const random = new Random(seed);
  const kinds = [...new Set(originals.map(({ kind }) => kind))];
  for (let index = 0; index < count; index += 1) {
    // Deployments have by far the most that a spec can reach.
    const kind = random.chance(0.5) ? 'Deployment' : random.pick(kinds);
    yield mutate(random.pick(originals.filter((object) => object.kind === kind)), random);
  }
}
