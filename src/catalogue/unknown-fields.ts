import { isDeepStrictEqual } from 'node:util';
import { nodeAt, type Ref } from '../model/node.ts';
import type { Change, Fix, RaisedProblem } from '../model/problem.ts';
import { isMap, type Path, type Value, valueAt } from '../model/value.ts';
import { code, listed } from '../model/wording.ts';
import { resolve } from '../yaml/resolve.ts';
import { type Context, fieldName, lastKey, REFUSED, SCHEMA_RULE } from './context.ts';
import { type Hint, hintFor, schemaAtPath } from './field-hints.ts';
import { valueMeant } from './intent.ts';
import { propertyOf, schemaOf } from './schemas.ts';
import type { Slot } from './screening.ts';

const MAX_LISTED = 5;

interface Stray extends Slot, Hint {
  readonly at: Ref;
}

export interface UnknownFields {
  readonly problems: readonly RaisedProblem[];
  /** The unknown keys, and the fields that they stood for. */
  readonly refused: readonly Path[];
}

/** Indents the lines of adjacent keys, which keeps their comments as moving them by path would not. */
function indent(strays: readonly Stray[], { root }: Context): Change[] {
  const [first] = strays;
  const key = first && resolve(first.at).key;
  const last = nodeAt(root, strays.at(-1)?.at.path ?? [])?.origin;
  if (!key || key.source !== last?.source) return [];
  const { source } = key;
  const columnOf = (offset: number): number => offset - source.text.lastIndexOf('\n', offset - 1) - 1;
  const parent = nodeAt(root, first.target?.slice(0, -1) ?? []);
  const step = parent?.type === 'map' ? columnOf(parent.origin.start) - columnOf(key.start) : 2;
  const text = source.text.slice(key.start, last.end).trimEnd();
  const origin = { source, start: key.start, end: key.start + text.length };
  return step > 0 ? [{ op: 'splice', origin, text: text.replace(/^(?=.)/gm, ' '.repeat(step)) }] : [];
}

/** Puts the value where it was meant to go, in the form that is wanted there. */
function move({ at, target, scope }: Stray, { root, kind, release }: Context): Change[] {
  const value = valueAt(root.value, at.path) ?? null;
  const schema = target && schemaAtPath(schemaOf(kind, release), target);
  if (!target) return [];
  const meant = (schema && valueMeant(value, schema, at, lastKey(target))) ?? value;
  const set = (path: Path, item: Value | undefined): Change => ({ op: 'set', at: { root, path }, value: item ?? null });
  const remove: Change = { op: 'remove', at };
  if (target === scope.path && isMap(meant)) {
    const entries = Object.entries(meant);
    return entries.some(([name]) => name in scope.value)
      ? []
      : [remove, ...entries.map(([name, item]) => set([...target, name], item))];
  }
  const existing = valueAt(root.value, target);
  if (existing !== undefined && existing !== null) return isDeepStrictEqual(existing, meant) ? [remove] : [];
  const isSibling = existing === undefined && isDeepStrictEqual(target.slice(0, -1), scope.path);
  return isSibling && isDeepStrictEqual(meant, value)
    ? [{ op: 'rename', at, to: lastKey(target) }]
    : [remove, set(target, meant)];
}

function fixesFor(strays: readonly Stray[], context: Context): Fix[] {
  const [first] = strays;
  if (!first) return [];
  const { scope, target, at } = first;
  if (propertyOf(scope.schema, 'setting') && !target) {
    const item = { root: at.root, path: scope.path };
    const value = valueMeant(scope.value, scope.schema, item, '');
    return value ? [{ title: 'Use `setting` and `value`', changes: [{ op: 'set', at: item, value }] }] : [];
  }
  const moves = strays.map((stray) => move(stray, context));
  const changes = moves.every((each) => each.length) ? moves.flat() : [];
  const onlyRemoves = changes.every(({ op }) => op === 'remove');
  const place = fieldName(target ?? []);
  const title = first.needsIndent ? 'Indent it' : onlyRemoves ? 'Remove the repeated field' : `Use ${place}`;
  const fixes = [
    { title, changes: first.needsIndent && !onlyRemoves ? indent(strays, context) : [] },
    { title, changes },
  ];
  return fixes.filter((fix) => fix.changes.length > 0);
}

function problemFor(strays: readonly [Stray, ...Stray[]], context: Context): RaisedProblem {
  const [{ scope, name, at, sentence }, ...others] = strays;
  const place =
    scope.path.length === 0
      ? ' at its top level'
      : scope.path.join() === 'spec'
        ? ''
        : ` under ${fieldName(scope.path)}`;
  const names = others.slice(0, MAX_LISTED).map((other) => code(other.name));
  const more = others.length > MAX_LISTED ? [`${others.length - MAX_LISTED} more`] : [];
  const likewise = others.length ? ` The same goes for ${listed([...names, ...more])}.` : '';
  const isKept = scope.schema.keepsUnknown === true;
  // kubectl leaves out empty values when it creates an object, which server-side apply does not.
  const isEmpty = scope.value[name] === null && !others.length;
  const mayBeRead =
    context.kind === 'EDA' && strays[0].target?.at(-1) === name.replace(/-|(?=[A-Z])/g, '_').toLowerCase();
  const outcome = isKept
    ? `The API server stores it unchecked, and ${mayBeRead ? 'this release reads it only because it rewrites keys to snake case' : 'the operator never reads it'}`
    : `${REFUSED}${isEmpty ? ' if the empty key is sent to it' : ''}`;
  return {
    rule: SCHEMA_RULE.field,
    message: `${context.kind} has no field ${code(name)}${place} in operator ${context.release}. ${outcome}. ${sentence}${likewise}`,
    at,
    severity: isKept || isEmpty ? 'warning' : undefined,
    fixes: () => fixesFor(strays, context),
  };
}

export function unknownFields(slots: readonly Slot[], context: Context): UnknownFields {
  const groups: [Stray, ...Stray[]][] = [];
  for (const slot of slots) {
    const at = { root: context.root, path: [...slot.scope.path, slot.name], key: true };
    const stray = { ...slot, ...hintFor(slot, context), at };
    const group = groups.at(-1);
    // Keys that all slipped out of one map are one mistake.
    const isSameSlip = stray.needsIndent && group?.[0].scope === stray.scope && group[0].sentence === stray.sentence;
    if (isSameSlip) group.push(stray);
    else groups.push([stray]);
  }
  const refusedBy = ({ at, target, scope }: Stray): Path[] => [
    ...(scope.schema.keepsUnknown ? [] : [at.path]),
    ...(target && (valueAt(context.root.value, target) ?? null) === null ? [target] : []),
  ];
  return { problems: groups.map((group) => problemFor(group, context)), refused: groups.flat().flatMap(refusedBy) };
}
