import { isDeepStrictEqual } from 'node:util';
import type { Fix } from '../../model/fix.ts';
import type { Value } from '../../model/value.ts';
import { isTruthy, valueAt } from '../../model/value.ts';
import { code, listed } from '../../model/wording.ts';
import type { Field } from './field.ts';
import { printed } from './python-text.ts';
import type { Run } from './run.ts';

/** Why a field that was set is never read. */
export type Disuse =
  | { readonly shadowedBy: readonly Field[] }
  | {
      /** Continues "... has no effect, because", and may go on with advice. */
      readonly because: string;
      /** The fields that decide it. Unused fields with the same reason get one finding between them. */
      readonly restsOn?: readonly Field[];
      readonly fixes?: readonly Fix[];
    };

/** For a field that applies only when another has a certain value. */
export function needsSwitch(run: Run, name: string, wanted: Value): Disuse {
  const because = `the operator reads such fields only with ${code(`${name}: ${wanted}`)}. Set that, or remove what is not needed.`;
  return { because, restsOn: [run.field(name)] };
}

/** Empty values and spelt-out defaults ask for nothing. */
function asksForSomething(run: Run, name: string, { peek }: Field): boolean {
  const usual = valueAt(run.role.defaults, [name]);
  const sameWord = typeof peek === 'string' && peek.toLowerCase() === printed(usual).toLowerCase();
  return isTruthy(peek) && !sameWord && !isDeepStrictEqual(peek, usual);
}

/** Warns of each field that rendering never read. `explain` gives nothing for one that acts elsewhere. */
export function reportUnusedFields(
  run: Run,
  explain: (name: string) => Disuse | undefined,
  fields: readonly (readonly [string, Field])[] = run.writtenFields(),
): void {
  const groups = new Map<string, { members: Field[]; restsOn?: readonly Field[]; fixes: Fix[] }>();
  for (const [name, field] of fields) {
    const disuse = run.isUsed(field) || !asksForSomething(run, name, field) ? undefined : explain(name);
    if (!disuse) continue;
    if ('shadowedBy' in disuse) {
      const others = listed(disuse.shadowedBy.map(({ label }) => label));
      const message = `${field.label} has no effect, because operator ${run.release} uses ${others} in its place and does not merge them. Move what you need there, and remove this field.`;
      run.report('shadowed-field', field.key, message, { restsOn: disuse.shadowedBy });
    } else if (!disuse.restsOn?.some(({ unknown }) => unknown)) {
      const group = groups.get(disuse.because) ?? { members: [], restsOn: disuse.restsOn, fixes: [] };
      groups.set(disuse.because, group);
      group.members.push(field);
      group.fixes.push(...(disuse.fixes ?? []));
    }
  }
  for (const [because, { members, restsOn, fixes }] of groups) {
    const [first, second] = members;
    const message = `${listed(members.map(({ label }) => label))} ${second ? 'have' : 'has'} no effect, because ${because}`;
    if (first) run.report('ignored-field', first.key, message, { restsOn, fixes: () => fixes });
  }
}
