import type { Change, Fix } from '../../../model/fix.ts';
import { fix, removal, setTo } from '../../../model/fix.ts';
import type { Ref } from '../../../model/ref.ts';
import { mapAt, nested, type Path, startsWith, valueAt } from '../../../model/value.ts';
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
    if (!below.length) return [fix(`Rename it to ${named(to)}`, rename)];

    return [fix(title, rename, setTo(from, nested(below, value)))];
  }
  const add: Change = setTo({ root, path: to }, value);
  // Where the addition follows the very lines that go, the map that held them is written anew instead.
  const rest = Object.entries(mapAt(root.value, parent)).filter(([key]) => key !== path.at(-1));
  const rewrite: Change = setTo({ root, path: parent }, Object.fromEntries(rest));
  return [fix(title, removal(from), add), fix(title, rewrite, add)];
}
