// The CEL rules of a CRD, which relate one field to another.

import { type CelProgram, compileCel } from '../cel/index.ts';
import { splitImage } from '../kubernetes/image.ts';
import type { Fix } from '../model/fix.ts';
import { setTo } from '../model/fix.ts';
import { memoizedByText } from '../model/memo.ts';
import type { RaisedProblem } from '../model/problem.ts';
import type { Ref } from '../model/ref.ts';
import { type Path, startsWith, stringAt, valueAt } from '../model/value.ts';
import { code, listed } from '../model/wording.ts';
import { type Context, fieldName, REFUSED, SCHEMA_RULE } from './context.ts';
import type { Scope } from './screening.ts';

interface Condition {
  readonly holds: CelProgram;
  /** The fields that it is about, without the maps that hold them. */
  readonly fields: readonly Path[];
}

const conditionOf = memoizedByText((source): Condition => {
  const names = [...new Set(source.match(/(?<=\bself\.)[\w.]*\w/g))];
  const leaves = names.filter((name) => !names.some((other) => other.startsWith(`${name}.`)));
  return { holds: compileCel(source, ['self']), fields: leaves.map((name) => name.split('.')) };
});

/** `image: name:1.2` without `image_version` has its version in the wrong place. */
function splitTag(image: Ref, version: Path): Fix[] {
  const { name, tag, digest } = splitImage(stringAt(image.root.value, image.path) ?? '');
  if (!tag || digest) return [];
  const changes: Fix['changes'] = [setTo(image, name), setTo({ root: image.root, path: version }, tag)];
  return [{ title: `Move the tag to ${fieldName(version)}`, changes }];
}

function problemFor(source: string, paths: readonly Path[], scope: Scope, { root, release }: Context): RaisedProblem {
  const written = paths.filter((path) => (valueAt(root.value, path) ?? null) !== null);
  const absent = paths.find((path) => !written.includes(path));
  const at = { root, path: written.at(-1) ?? scope.path };
  const names = listed(paths.map(fieldName));
  const problem = (demand: string, advice: string): RaisedProblem => ({
    rule: SCHEMA_RULE.value,
    message: `In operator ${release}, ${demand}. ${REFUSED}. ${advice}`,
    at,
  });
  if (source.includes('!=')) {
    const restsOn = written.map((path) => ({ root, path }));
    return { ...problem(`${names} must differ`, 'Change one of them.'), restsOn };
  }
  const asksOnlyPresence = /^[\s!&|()]*$/.test(source.replace(/has\([\w.]+\)/g, ''));
  if (!asksOnlyPresence || !absent)
    return problem(`${names} must satisfy ${code(source)}`, 'Change them so that they do.');
  return {
    ...problem(`${names} must be set together`, `Add ${fieldName(absent)}.`),
    rule: SCHEMA_RULE.required,
    at: { ...at, key: true },
    fixes: () => splitTag(at, absent),
  };
}

export function brokenConditions(scope: Scope, refused: readonly Path[], context: Context): RaisedProblem[] {
  return (scope.schema.rules ?? []).flatMap((source) => {
    const { holds, fields } = conditionOf(source);
    const paths = fields.map((field) => [...scope.path, ...field]);
    const isInDoubt = paths.some((path) => refused.some((other) => startsWith(path, other)));
    return isInDoubt || holds({ self: scope.value }) ? [] : [problemFor(source, paths, scope, context)];
  });
}
