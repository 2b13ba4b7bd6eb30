// What a resource says that it is: its kind, its API version and its metadata.

import { validateObject } from '../kubernetes/validate.ts';
import type { Fix } from '../model/fix.ts';
import { fix, setTo } from '../model/fix.ts';
import type { RaisedProblem } from '../model/problem.ts';
import { didYouMean } from '../model/spelling.ts';
import { stringAt, type ValueMap } from '../model/value.ts';
import { code } from '../model/wording.ts';
import { type Context, REFUSED, SCHEMA_RULE } from './context.ts';
import { apiVersionOf, KINDS, rangeOfKind } from './schemas.ts';

function replacing({ root }: Context, key: string, value: string | undefined): Pick<RaisedProblem, 'at' | 'fixes'> {
  const at = { root, path: [key] };
  return {
    at,
    fixes: (): Fix[] => (value ? [fix(`Write ${code(value)}`, setTo(at, value))] : []),
  };
}

export function unknownKind(context: Context): RaisedProblem {
  const { kind, release } = context;
  const since = rangeOfKind(kind)?.since;
  const meant = since ? undefined : didYouMean(kind, KINDS);
  const advice = since ? ` It was added in ${since}.` : meant ? ` Did you mean ${code(meant)}?` : '';
  const message = `Operator ${release} has no kind ${code(kind)}. ${REFUSED}.${advice}`;
  return { rule: SCHEMA_RULE.kind, message, ...replacing(context, 'kind', meant) };
}

export function wrongApiVersion(context: Context): RaisedProblem[] {
  const served = apiVersionOf(context.kind);
  if (stringAt(context.root.value, ['apiVersion']) === served) return [];
  const message = `${context.kind} is served only as ${code(served)}. ${REFUSED}. Change \`apiVersion\`.`;
  return [{ rule: SCHEMA_RULE.kind, message, ...replacing(context, 'apiVersion', served) }];
}

/** What is wrong with the names, labels and annotations, once their types are right. */
export function invalidMetadata(metadata: ValueMap, { root, kind }: Context): RaisedProblem[] {
  const violations = validateObject({ kind, metadata: { generateName: 'unnamed', ...metadata } });
  return violations
    .filter(({ outcome }) => outcome === 'refused')
    .map(({ path, key, reason, repairs = [] }) => ({
      rule: SCHEMA_RULE.value,
      message: `${REFUSED}, because ${reason}.`,
      at: { root, path, key },
      fixes: () =>
        repairs.map(({ title, edits }) => ({
          title,
          changes: edits.map(({ path: place, ...edit }) => ({ ...edit, at: { root, path: place } })),
        })),
    }));
}
