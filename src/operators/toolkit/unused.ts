import { isDeepStrictEqual } from 'node:util';
import type { Fix } from '../../model/problem.ts';
import { valueAt } from '../../model/value.ts';
import { listed } from '../../model/wording.ts';
import type { Field } from './field.ts';
import { isTruthy, printed } from './python-text.ts';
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

/** Empty values and spelt-out defaults ask for nothing. */
function asksForSomething(run: Run, name: string, { peek }: Field): boolean {
  const usual = valueAt(run.role.defaults, [name]);
  const sameWord = typeof peek === 'string' && peek.toLowerCase() === printed(usual).toLowerCase();
  return isTruthy(peek) && !sameWord && !isDeepStrictEqual(peek, usual);
}

/** Warns of each top-level field that rendering never read. `explain` gives nothing for one that acts elsewhere. */
export function reportUnusedFields(run: Run, explain: (name: string) => Disuse | undefined): void {
  const groups = new Map<string, { fields: Field[]; disuse: Extract<Disuse, { because: string }> }>();
  for (const [name, field] of run.writtenFields()) {
    const disuse = run.isUsed(field) || !asksForSomething(run, name, field) ? undefined : explain(name);
    if (!disuse) continue;
    if ('shadowedBy' in disuse) {
      const others = listed(disuse.shadowedBy.map(({ label }) => label));
      const message = `${field.label} has no effect, because operator ${run.release} uses ${others} in its place and does not merge them. Move what you need there, and remove this field.`;
      run.report('shadowed-field', { ...field.ref, key: true }, message, { restsOn: disuse.shadowedBy });
    } else if (!disuse.restsOn?.some(({ unknown }) => unknown)) {
      const group = groups.get(disuse.because) ?? { fields: [], disuse };
      groups.set(disuse.because, group);
      group.fields.push(field);
    }
  }
  for (const { fields, disuse } of groups.values()) {
    const [first, second] = fields;
    const message = `${listed(fields.map(({ label }) => label))} ${second ? 'have' : 'has'} no effect, because ${disuse.because}`;
    const details = { restsOn: disuse.restsOn, fixes: () => disuse.fixes ?? [] };
    if (first) run.report('ignored-field', { ...first.ref, key: true }, message, details);
  }
}
