// What a value that has the wrong shape for a field of pasted YAML evidently stands for.

import { repairPairs, repairTaint } from '../kubernetes/repairs.ts';
import type { Change, Fix } from '../model/fix.ts';
import { removal, setTo } from '../model/fix.ts';
import type { Ref } from '../model/ref.ts';
import { below } from '../model/ref.ts';
import { isList, isMap, type Value, type ValueMap } from '../model/value.ts';
import { resolve } from '../yaml/resolve.ts';
import { type Shape, spelledText } from './yaml-text.ts';

/** Each faulty item looks through its whole list, so a longer one would take quadratic time. */
const MAX_JOINED_LIST = 200;

/** The pairs in a map, in `key=value` text or in a list of either, with scalars as they are spelled. */
function pairsIn(value: Value, at: Ref): ValueMap | undefined {
  if (typeof value === 'string') return repairPairs(value.replace(/^export /gm, ''))[0];
  if (isList(value)) {
    const parts = value.map((item, index) => pairsIn(item, below(at, index)));
    return parts.every(isMap) ? Object.assign({}, ...parts) : undefined;
  }
  if (!isMap(value)) return undefined;
  return Object.fromEntries(
    Object.entries(value).map(([key, item = null]) => [
      key,
      isMap(item) || isList(item) ? item : spelledText(below(at, key), item),
    ]),
  );
}

function itemsIn(value: Value, at: Ref, shape: Shape): readonly Value[] | undefined {
  if (isList(value)) {
    const parts = value.map((item, index) => itemsIn(item, below(at, index), shape));
    return parts.every(isList) ? parts.flat() : undefined;
  }
  if (isMap(value)) {
    const [only, ...others] = Object.values(value);
    // The author repeated the key that the template already has, such as `tolerations:`.
    if (isList(only) && !others.length) return only;
    if (shape === 'list' || 'name' in value) return [value];
  } else if (shape === 'list') {
    const taints = repairTaint(String(value).trim());
    return taints.length ? taints : undefined;
  }
  const pairs = pairsIn(value, at);
  return pairs && Object.entries(pairs).map(([name, item]) => ({ name, value: item }));
}

/** The value written at `at`, in that shape. Undefined if its meaning is not evident. */
export function reshaped(value: Value, at: Ref, shape: Shape): Value | undefined {
  return shape === 'map' ? pairsIn(value, at) : itemsIn(value, at, shape);
}

/** Neighbours in a list that share no key are one item with a dash before each key. `at` is one of them. */
export function splitItem(at: Ref): { readonly second: Ref; readonly whole: ValueMap; readonly fix: Fix } | undefined {
  const index = at.path.at(-1);
  const list = resolve(at).trail.at(-2)?.value;
  if (typeof index !== 'number' || !isList(list) || list.length > MAX_JOINED_LIST || !list.every(isMap))
    return undefined;
  let [start, end] = [0, 0];
  let whole: ValueMap = {};
  for (const item of list) {
    if (Object.keys(item).some((key) => Object.hasOwn(whole, key))) {
      if (end > index) break;
      [start, whole] = [end, {}];
    }
    [end, whole] = [end + 1, { ...whole, ...item }];
  }
  if (end - start < 2) return undefined;
  const itemAt = (place: number): Ref => ({ root: at.root, path: at.path.with(-1, place) });
  const removals = list.slice(start + 1, end).map((_, step): Change => removal(itemAt(start + 1 + step)));
  const changes: Change[] = [setTo(itemAt(start), whole), ...removals];
  return {
    second: itemAt(start + 1),
    whole,
    fix: { title: 'Join the items, with one `- ` before the first key', changes },
  };
}
