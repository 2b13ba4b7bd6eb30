// A component is a map in the spec, such as `api` or `database`, that sizes and places one workload.

import { fix, removal, setTo } from '../../model/fix.ts';
import { isMap, mapAt, type ValueMap } from '../../model/value.ts';
import { bare, type Draft, type DraftMap, type Field, repr, structure } from '../toolkit/index.ts';
import { BUGS } from './bugs.ts';
import type { Eda } from './context.ts';
import { reportRewritten, rewrittenEntries, usableAmounts, usableSelector } from './rewritten-keys.ts';

/** The operator's defaults for a component. */
export interface Sizing {
  readonly replicas: number;
  readonly requests?: ValueMap;
}

/** The component's requests and limits, over the operator's default requests. */
export function resourcesOf(component: Field, requests: ValueMap | undefined): Draft {
  const given = component.get('resource_requirements');
  if (!given.defined) return requests && { requests };
  const usable = { ...mapAt(given.peek, []) };
  for (const side of ['requests', 'limits']) if (usable[side]) usable[side] = usableAmounts(given.get(side)).peek;
  return repr(given.holding(usable).over(requests ? { requests } : {}));
}

export function replicasOf({ isIdle }: Eda, component: Field, { replicas }: Sizing): Draft {
  const given = bare(component.get('replicas').or(replicas));
  return isIdle ? 0 : given;
}

export function strategyOf(component: Field): Draft {
  const strategy = component.get('strategy');
  if (!strategy.defined) return undefined;
  const { run } = strategy;
  const type = strategy.get('type');
  if (!type.defined) {
    const message = `Operator ${run.release} reads \`type\` from every strategy. Without it the template fails and the rollout stops. Add \`type: RollingUpdate\` or \`type: Recreate\`.`;
    const fixes = [fix('Add `type: RollingUpdate`', setTo(type.ref, 'RollingUpdate'))];
    run.report('missing-companion', strategy.key, message, { restsOn: [type], fixes: () => fixes });
  }
  const tuning = strategy.get('rolling_update');
  if (tuning.entries().some(([, amount]) => amount.peek !== '25%')) {
    reportRewritten(tuning, 'The operator then finds no such key, and ignores these amounts. Remove them.');
  }
  const rollingUpdate = type.text === 'RollingUpdate' ? { maxSurge: '25%', maxUnavailable: '25%' } : undefined;
  return type.defined ? { type: bare(type), rollingUpdate } : undefined;
}

function tolerationsOf(tolerations: Field): Draft {
  const items = tolerations.items().map((toleration) => {
    const { toleration_seconds: seconds, ...kept } = mapAt(toleration.peek, []);
    if (seconds !== undefined) {
      const consequence = 'The API server drops that key, and the pods tolerate the taint for ever. Remove it.';
      reportRewritten(toleration.get('toleration_seconds'), consequence);
    }
    return structure(toleration, kept);
  });
  return tolerations.causes(items, true);
}

function affinityOf(affinity: Field): Draft {
  for (const [, rules] of rewrittenEntries(affinity)) {
    const consequence = 'The API server drops that key, and the pods are placed without these rules.';
    reportRewritten(rules, `${consequence} Use \`node_selector\` instead.`);
  }
  // Left without links: the API server drops all of it, and that has been said.
  return affinity.truthy && isMap(affinity.value) ? affinity.value : undefined;
}

/** Where the pods may run. The templates of Redis and PostgreSQL skip an empty map or list, and the others do not. */
export function placementOf({ run, has }: Eda, component: Field, empty: 'skipped' | 'pasted'): DraftMap {
  const given = (name: string): Field | undefined => {
    const field = component.get(name);
    const isPasted = empty === 'pasted' ? field.defined : field.truthy;
    const fixes = field.truthy ? [] : [fix('Remove the empty field', removal(field.ref))];
    const at = field.key;
    if (!isPasted || run.hits(BUGS.structureAsText, at, { fixes: () => fixes })) return undefined;
    return field.truthy ? field : undefined;
  };
  const selector = given('node_selector');
  const tolerations = given('tolerations');
  const spread = component.get('topology_spread_constraints');
  if (spread.truthy) run.hits(BUGS.spreadConstraints, spread.key);
  else given('topology_spread_constraints');
  return {
    nodeSelector: selector && structure(usableSelector(selector)),
    tolerations: tolerations && tolerationsOf(tolerations),
    affinity: has.affinity ? affinityOf(component.get('affinity')) : undefined,
  };
}
