// The operator rewrites every key of the spec to snake case, also those that belong to Kubernetes or to the user.
import { QUALIFIED_NAME } from '../../kubernetes/names.ts';
import { code } from '../../model/wording.ts';
import type { Field } from '../toolkit/index.ts';
import { snakeCase } from './snake-case.ts';

const REWRITES = 'The EDA operator rewrites every key of the spec to snake case';

function writtenKey({ ref }: Field): string {
  return String(ref.path.at(-1));
}

/** Reports that a key arrives changed, with the sentences that say what follows from that. */
export function reportRewritten(field: Field, consequence: string, outcome: 'deploys' | 'fails' = 'deploys'): void {
  const key = writtenKey(field);
  const message = `${REWRITES}, so ${code(key)} arrives as ${code(snakeCase(key))}. ${consequence}`;
  field.run.report(outcome === 'fails' ? 'operator-bug' : 'altered-value', field.key, message);
}

/** The entries of a map whose keys the rewriting changes. */
export function rewrittenEntries(map: Field): [string, Field][] {
  return map.entries().filter(([key, entry]) => entry.written && key !== writtenKey(entry));
}

/**
 * Reports the keys of a map that were valid as written, and returns the map without those that the API server now
 * refuses, so that they get no second finding.
 */
function withoutBrokenKeys(map: Field, accepts: (key: string) => boolean, advice: string, mismatch: string): Field {
  const broken = new Set<string>();
  for (const [key, entry] of rewrittenEntries(map)) {
    if (!accepts(writtenKey(entry))) continue;
    if (accepts(key)) reportRewritten(entry, `${mismatch} ${advice}`);
    else {
      reportRewritten(entry, `The API server refuses that name and the rollout stops. ${advice}`, 'fails');
      broken.add(key);
    }
  }
  const kept = map.entries().filter(([key]) => !broken.has(key));
  return map.holding(Object.fromEntries(kept.map(([key, entry]) => [key, entry.peek])));
}

const isLabel = (key: string): boolean => !QUALIFIED_NAME.flaw(key);
const isResource = (key: string): boolean =>
  /^(?:cpu|memory|ephemeral-storage|hugepages-.+)$/.test(key) || (key.includes('/') && isLabel(key));

export function usableSelector(selector: Field): Field {
  const advice = 'Select by a node label whose key has no dash and no capital.';
  return withoutBrokenKeys(selector, isLabel, advice, 'Nodes do not carry that label, so the pods stay pending.');
}

export function usableAmounts(amounts: Field): Field {
  const advice = 'Remove it, and set it with a LimitRange in the namespace.';
  return withoutBrokenKeys(amounts, isResource, advice, 'No node offers that resource, so the pods stay pending.');
}
