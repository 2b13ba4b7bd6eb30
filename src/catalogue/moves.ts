// Fixes that take an unknown key's value to the field that was meant.

import { isDeepStrictEqual } from 'node:util';
import type { Change, Fix } from '../model/fix.ts';
import { fix, removal, setTo } from '../model/fix.ts';
import { nodeAt } from '../model/node.ts';
import type { Ref } from '../model/ref.ts';
import { isMap, nested, startsWith, valueAt } from '../model/value.ts';
import { columnOf } from '../yaml/lines.ts';
import { resolve } from '../yaml/resolve.ts';
import { type Context, fieldName, lastKey } from './context.ts';
import { type Hint, schemaAtPath } from './field-hints.ts';
import { valueMeant } from './intent.ts';
import { propertyOf, schemaOf } from './schemas.ts';
import type { Slot } from './screening.ts';

export interface Stray extends Slot, Hint {
  readonly at: Ref;
}

/** Shifts the lines of adjacent keys to their map's column, which keeps comments as moving them by path would not. */
function reindent(strays: readonly Stray[], { root }: Context): Change[] {
  const [first] = strays;
  const key = first && resolve(first.at).key;
  const last = nodeAt(root, strays.at(-1)?.at.path ?? [])?.origin;
  if (!key || key.source !== last?.source) return [];
  const home = nodeAt(root, first.target?.slice(0, -1) ?? []);
  const column = columnOf(key.source.text, key.start);
  const step = home?.type === 'map' ? columnOf(home.origin.source.text, home.origin.start) - column : 2;
  const start = key.start - column;
  const text = key.source.text.slice(start, last.end).trimEnd();
  const shifted = text.replace(/^ *(?=\S)/gm, (margin) => ' '.repeat(Math.max(0, margin.length + step)));
  return [{ op: 'splice', origin: { source: key.source, start, end: start + text.length }, text: shifted }];
}

/** Whether the key is the last line of every map that it would leave, so that outdenting it moves no other. */
function closesItsMaps({ at, target = [] }: Stray): boolean {
  const maps = resolve(at).trail.slice(target.length, -1);
  return maps.every(
    (map, index) => map.type === 'map' && [...map.entries.keys()].at(-1) === at.path[target.length + index],
  );
}

/** Puts the value where it was meant to go, in the form that is wanted there. */
function move({ at, target, scope, name }: Stray, { root, kind, release }: Context): Change[] {
  if (!target) return [];
  const value = valueAt(root.value, at.path) ?? null;
  const schema = schemaAtPath(schemaOf(kind, release), target);
  const meant = (schema && valueMeant(value, schema, at, lastKey(target))) ?? value;
  if (target === scope.path) {
    const { [name]: _nested, ...others } = scope.value;
    const isClear = isMap(meant) && Object.keys(meant).every((key) => !(key in others));
    return isClear ? [setTo({ root, path: target }, { ...meant, ...others })] : [];
  }
  const remove: Change = removal(at);
  const existing = valueAt(root.value, target) ?? null;
  if (existing !== null) return isDeepStrictEqual(existing, meant) ? [remove] : [];
  const [to, ...deeper] = target.slice(scope.path.length);
  if (!startsWith(target, scope.path) || to === undefined || valueAt(root.value, [...scope.path, to]) !== undefined) {
    return [remove, setTo({ root, path: target }, meant)];
  }
  const renamed = nested(deeper, meant);
  const rename: Change = { op: 'rename', at, to: String(to) };
  return isDeepStrictEqual(renamed, value) ? [rename] : [rename, setTo(at, renamed)];
}

/** `- NAME: value` for `- setting: NAME` and `value:`. */
function asSetting({ scope, at }: Stray): Fix[] {
  const item = { root: at.root, path: scope.path };
  const value = propertyOf(scope.schema, 'setting') && valueMeant(scope.value, scope.schema, item, '');
  return value ? [fix('Use `setting` and `value`', setTo(item, value))] : [];
}

/** Best first, for keys that all went astray in the same way. */
export function fixesFor(strays: readonly [Stray, ...Stray[]], context: Context): Fix[] {
  const [first] = strays;
  if (!first.target) return asSetting(first);
  const moves = strays.map((stray) => move(stray, context));
  if (moves.some((each) => !each.length)) return [];
  const changes = moves.flat();
  if (changes.every(({ op }) => op === 'remove')) return [{ title: 'Remove the repeated field', changes }];
  const canShift = first.slip === 'outward' || (first.slip === 'inward' && closesItsMaps(strays.at(-1) ?? first));
  const title = first.slip ? `Move it under ${fieldName(first.target.slice(0, -1))}` : `Use ${fieldName(first.target)}`;
  return [
    ...(canShift ? [{ title: 'Correct the indentation', changes: reindent(strays, context) }] : []),
    { title: first.target.length > 1 ? title : 'Move it', changes },
  ].filter((fix) => fix.changes.length > 0);
}
