import type { Ref } from '../../../model/node.ts';
import type { Change, Fix } from '../../../model/problem.ts';
import { mapAt, type Path, startsWith, type Value, valueAt } from '../../../model/value.ts';
import { named } from './chart.ts';

/** Ways to move a value within one set of values. None if the place is taken. */
export function moveFixes(from: Ref, to: Path): Fix[] {
  const { root, path } = from;
  const value = valueAt(root.value, path);
  if (value === undefined || valueAt(root.value, to) !== undefined) return [];
  const parent = path.slice(0, -1);
  const title = `Move it to ${named(to)}`;
  const [name, ...below] = to.slice(parent.length);
  if (startsWith(to, parent) && valueAt(root.value, [...parent, name ?? '']) === undefined) {
    // The new entry takes the place of the old one.
    const rename: Change = { op: 'rename', at: from, to: String(name) };
    if (!below.length) return [{ title: `Rename it to ${named(to)}`, changes: [rename] }];
    const nested = below.reduceRight<Value>((inner, step) => ({ [step]: inner }), value);
    return [{ title, changes: [rename, { op: 'set', at: from, value: nested }] }];
  }
  const add: Change = { op: 'set', at: { root, path: to }, value };
  // Where the addition follows the very lines that go, the map that held them is written anew instead.
  const rest = Object.entries(mapAt(root.value, parent)).filter(([key]) => key !== path.at(-1));
  const rewrite: Change = { op: 'set', at: { root, path: parent }, value: Object.fromEntries(rest) };
  return [
    { title, changes: [{ op: 'remove', at: from }, add] },
    { title, changes: [rewrite, add] },
  ];
}
