import { isDeepStrictEqual } from 'node:util';
import type { Policy, PolicyDefinition, WaiverEntry } from '../model/policy.ts';
import { SEVERITY_RANK, type Severity } from '../model/problem.ts';
import { code, listed } from '../model/wording.ts';

function severityIn(policy: Policy, id: string): Severity | undefined {
  const rule = policy.rules.get(id);
  return rule && (policy.severities.get(id) ?? rule.severity);
}

function weakerRules(before: Policy, after: Policy): string[] {
  const ids = [...before.rules.keys()];
  const off = ids.filter((id) => !after.rules.has(id));
  const lowered = ids.flatMap((id) => {
    const [was, is] = [severityIn(before, id), severityIn(after, id)];
    return was && is && SEVERITY_RANK[is] < SEVERITY_RANK[was] ? [`lowers ${code(id)} from ${was} to ${is}`] : [];
  });
  return [...(off.length ? [`turns off ${listed(off.map(code))}`] : []), ...lowered];
}

const reachOf = ({ kinds, releases, platforms, path, onlyIfSet, when }: PolicyDefinition): unknown => [
  kinds,
  releases,
  platforms,
  path,
  onlyIfSet,
  when,
];

function editedPolicies(before: Policy, after: Policy): string[] {
  return after.own.flatMap(({ definition }) => {
    const old = before.own.find((each) => each.definition.id === definition.id)?.definition;
    return old && !isDeepStrictEqual(reachOf(old), reachOf(definition))
      ? [`changes what the policy ${code(definition.id)} reports`]
      : [];
  });
}

function widerExclusions({ configuration: before }: Policy, { configuration: after }: Policy): string[] {
  const [old, current] = [before.exclude ?? [], after.exclude ?? []];
  const added = current.filter((glob, index) => {
    // Order counts: an old glob that moves behind an exception overrules it.
    const overrules = current
      .slice(0, index)
      .some((other) => other.startsWith('!') && old.indexOf(other) > old.indexOf(glob));
    return !glob.startsWith('!') && (!old.includes(glob) || overrules);
  });
  const exceptions = old.filter((glob) => glob.startsWith('!') && !current.includes(glob)).map((glob) => glob.slice(1));
  const globs = [...added, ...(current.length ? exceptions : [])];
  return globs.length ? [`stops reviewing ${listed(globs.map(code))}`] : [];
}

function covers(old: WaiverEntry, waiver: WaiverEntry): boolean {
  const lasts = !old.expires || (waiver.expires !== undefined && waiver.expires <= old.expires);
  return old.rule === waiver.rule && lasts && (!old.paths || isDeepStrictEqual(old.paths, waiver.paths));
}

function newWaivers({ configuration: before }: Policy, { configuration: after }: Policy): string[] {
  return (after.waivers ?? [])
    .filter((waiver) => !before.waivers?.some((old) => covers(old, waiver)))
    .map(({ rule, paths, expires }) => {
      const where = paths ? `in ${listed(paths.map(code))}` : 'everywhere';
      return `waives ${code(rule)} ${where} ${expires ? `until ${expires}` : 'with no expiry'}`;
    });
}

function changedAssumptions(before: Policy, after: Policy): string[] {
  const releases = (['awx', 'eda'] as const)
    .filter((operator) => before.operators[operator] && before.operators[operator] !== after.operators[operator])
    .map(
      (operator) => `stops taking ${before.operators[operator]} as the ${operator.toUpperCase()} operator's release`,
    );
  const known = ({ configuration, clusters }: Policy): { paths?: readonly string[] }[] =>
    clusters.map((cluster, index) => ({ ...cluster, paths: configuration.clusters?.[index]?.paths }));
  const [old, current] = [known(before), known(after)];
  // A new entry counts too, as it can take installations away from an old one.
  const entries = old.length
    ? Array.from({ length: Math.max(old.length, current.length) }, (_, index) => [old[index], current[index]])
    : [];
  const clusters = entries
    .filter(([was, is]) => !isDeepStrictEqual(was, is))
    .map(([was, is]) => (was ?? is)?.paths)
    .map((paths) => `changes what is known of the cluster${paths ? ` for ${listed(paths.map(code))}` : ''}`);
  return [...releases, ...clusters];
}

/** What a change to the configuration, the policies or the facts could let through once it is merged, a sentence each. */
export function describeLoosening(before: Policy, after: Policy): string[] {
  return [weakerRules, editedPolicies, widerExclusions, newWaivers, changedAssumptions]
    .flatMap((describe) => describe(before, after))
    .map((clause) => `Once merged, this change ${clause}.`);
}
