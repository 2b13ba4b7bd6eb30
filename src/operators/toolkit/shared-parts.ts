import { CONTAINERS } from '../../kubernetes/pod/location.ts';
import { memoized } from '../../model/memo.ts';
import type { Value, ValueMap } from '../../model/value.ts';
import { childOf, listAt, mapAt } from '../../model/value.ts';
import type { Draft } from './draft.ts';
import { Finished, finish } from './draft.ts';
import { holdsExpression } from './jinja/variables.ts';
import type { Activity, Run } from './run.ts';

interface Precedent {
  readonly circumstances: string;
  readonly spec: ValueMap;
  readonly activity: Activity;
  readonly part: Finished;
}

/** By the name of the part, the last one that was drafted. */
const precedents = new Map<string, Precedent>();

const asJson = memoized((containers: readonly Value[]) => JSON.stringify(containers));

/** All that a part may depend on, besides the spec. Undefined where fields are not simply what is written. */
function circumstancesOf({ installation, admission, cluster, name, resource }: Run): string | undefined {
  const { release, secrets, operatorInstall } = installation;
  if (admission.refused.length || holdsExpression(childOf(resource.peek, 'spec'))) return undefined;
  const shown = [...secrets].map(([secret, { complete, keys }]) => [
    secret,
    complete,
    Array.from(keys, ([key, { value }]) => [key, value]),
  ]);
  const operator = asJson(listAt(operatorInstall?.deployment?.node.value, CONTAINERS));
  return JSON.stringify([release.version, release.crdVersion, cluster.platform, name, shown]) + operator;
}

/** The order of keys counts, as it shows in what is rendered. */
function agreeIn(fields: ReadonlySet<string>, one: ValueMap, other: ValueMap): boolean {
  return Object.keys({ ...one, ...other }).every(
    (name) =>
      one[name] === other[name] || !fields.has(name) || JSON.stringify(one[name]) === JSON.stringify(other[name]),
  );
}

/**
 * Overlays of one base differ in a few fields, so most parts of their pods are the same. This drafts a part only if a
 * field that it read differs from last time. Create it once the values that parts use without asking the run for them,
 * such as the images, have been worked out: every part is taken to depend on the fields that were read until then.
 */
export class SharedParts {
  private readonly groundwork: readonly string[];
  private readonly circumstances: string | undefined;

  constructor(private readonly run: Run) {
    this.groundwork = run.fieldsRead();
    this.circumstances = circumstancesOf(run);
  }

  /** A part must not hold the resource's namespace, its labels or another part. */
  part(name: string, draft: () => Draft): Draft {
    const { run, circumstances } = this;
    if (circumstances === undefined) return draft();
    const { root } = run.resource.ref;
    const spec = mapAt(root.value, ['spec']);
    const last = precedents.get(name);
    if (last?.circumstances === circumstances && agreeIn(last.activity.fields, spec, last.spec)) {
      for (const path of last.activity.uses) run.noteUse({ root, path });
      const links = last.part.links.map(({ path, from, verbatim }) => ({
        path,
        from: { root, path: from.path },
        verbatim,
      }));
      return new Finished(last.part.value, links);
    }
    const activity: Activity = { fields: new Set(this.groundwork), uses: [], hasReported: false };
    const part = finish(run.watch(activity, draft));
    // A problem, or a value from a Secret, belongs to this resource alone.
    if (!activity.hasReported && part.links.every(({ from }) => from.root === root)) {
      precedents.set(name, { circumstances, spec, activity, part });
    }
    return part;
  }
}
