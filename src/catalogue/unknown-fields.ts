import type { RaisedProblem } from '../model/problem.ts';
import { type Path, valueAt } from '../model/value.ts';
import { code, listed } from '../model/wording.ts';
import { type Context, fieldName, lastKey, REFUSED, SCHEMA_RULE } from './context.ts';
import { hintFor } from './field-hints.ts';
import { inSnakeCase } from './intent.ts';
import { fixesFor, type Stray } from './moves.ts';
import type { Slot } from './screening.ts';

const MAX_LISTED = 5;
/** Past this many, the resource is something else altogether, and guessing at each key would only take time. */
const MAX_HINTS = 200;

export interface UnknownFields {
  readonly problems: readonly RaisedProblem[];
  /** The unknown keys, and the fields that they stood for. */
  readonly refused: readonly Path[];
}

function placeOf({ path }: Slot['scope']): string {
  if (!path.length) return ' at its top level';
  return path.join() === 'spec' ? '' : ` under ${fieldName(path)}`;
}

function outcomeOf(
  [first, second]: readonly [Stray, ...Stray[]],
  { kind }: Context,
): { text: string; isRefused: boolean } {
  const { scope, name, target = [] } = first;
  const meant = lastKey(target);
  if (!scope.schema.keepsUnknown) {
    // kubectl leaves out empty values when it creates an object, which server-side apply does not.
    const isEmpty = scope.value[name] === null && !second;
    return { text: isEmpty ? `${REFUSED} if the empty key is sent to it` : REFUSED, isRefused: !isEmpty };
  }
  if (scope.schema.required?.includes(meant) && (scope.value[meant] ?? null) === null) {
    return { text: `${REFUSED}, which lacks a required field`, isRefused: true };
  }
  const isRewritten = kind === 'EDA' && meant !== name && meant === inSnakeCase(name);
  const use = isRewritten ? 'reads it only because it rewrites keys to snake case' : 'never reads it';
  return { text: `The API server stores it unchecked, and the operator ${use}`, isRefused: false };
}

function problemFor(strays: readonly [Stray, ...Stray[]], context: Context): RaisedProblem {
  const [{ scope, name, at, sentence }, ...others] = strays;
  const names = others.slice(0, MAX_LISTED).map((other) => code(other.name));
  const more = others.length > MAX_LISTED ? [`${others.length - MAX_LISTED} more`] : [];
  const likewise = others.length ? ` The same goes for ${listed([...names, ...more])}.` : '';
  const { text, isRefused } = outcomeOf(strays, context);
  return {
    rule: SCHEMA_RULE.field,
    message: `${context.kind} has no field ${code(name)}${placeOf(scope)} in operator ${context.release}. ${text}. ${sentence}${likewise}`,
    at,
    severity: isRefused ? undefined : 'warning',
    fixes: () => fixesFor(strays, context),
  };
}

export function unknownFields(slots: readonly Slot[], context: Context): UnknownFields {
  const groups: [Stray, ...Stray[]][] = [];
  for (const [index, slot] of slots.entries()) {
    const at = { root: context.root, path: [...slot.scope.path, slot.name], key: true };
    const stray: Stray = { ...slot, ...(index < MAX_HINTS ? hintFor(slot, context) : { sentence: 'Remove it.' }), at };
    const group = groups.at(-1);
    // Keys that all slipped out of one map, or into one, are one mistake.
    const isSameSlip = stray.slip && group?.[0].scope === stray.scope && group[0].sentence === stray.sentence;
    if (isSameSlip) group.push(stray);
    else groups.push([stray]);
  }
  const problems = groups.map((group) => problemFor(group, context));
  // A warning must not hide an error about the field that was meant.
  const refusedBy = ({ at, target, scope }: Stray): Path[] => [
    ...(scope.schema.keepsUnknown ? [] : [at.path]),
    ...(target && (valueAt(context.root.value, target) ?? null) === null ? [target] : []),
  ];
  return {
    problems,
    refused: groups
      .filter((_, index) => !problems[index]?.severity)
      .flat()
      .flatMap(refusedBy),
  };
}
