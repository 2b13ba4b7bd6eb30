import { isDeepStrictEqual } from 'node:util';
import { splitImage } from '../kubernetes/image.ts';
import { isApplication } from '../model/installation.ts';
import { compareReleases } from '../model/releases.ts';
import type { Evaluation } from '../model/rule.ts';
import { mapAt, stringAt, valueAt } from '../model/value.ts';
import { code, counted, listed } from '../model/wording.ts';
import { databaseOf, migratesPostgres } from '../rules/facts/database.ts';
import { written } from '../rules/facts/spec.ts';
import { containersOf, formatAmount, totalRequest, type Workload, workloadsOf } from '../rules/facts/workloads.ts';

const MAX_IMAGES = 4;

type Pair = readonly [before: Workload, after: Workload];

const lasting = (evaluation: Evaluation): Workload[] => workloadsOf(evaluation).filter((workload) => workload.lasting);
const namesOf = (workloads: readonly Workload[]): string => listed(workloads.map(({ name }) => code(name)));

/** Undefined if nothing is requested. */
function requestsOf(workloads: readonly Workload[]): string | undefined {
  const [cpu, memory] = [totalRequest(workloads, 'cpu'), totalRequest(workloads, 'memory')];
  return cpu || memory ? `${formatAmount(cpu, 'cpu')} and ${formatAmount(memory, 'memory')}` : undefined;
}

function describeRequests(had: string | undefined, has: string | undefined): string[] {
  if (had !== has) return [`Total requests go from ${had ?? 'nothing'} to ${has ?? 'nothing'}.`];
  return has ? [`Total requests stay at ${has}.`] : [];
}

/**
 * What makes a workload replace its pods: its template, and the settings and Secrets that it uses. The operators
 * put checksums of those in the template, which only EDA's rendering shows.
 */
function restartInputs(workload: Workload, { installation, rendering }: Evaluation): unknown[] {
  const template = valueAt(workload.object.value, ['spec', 'template']);
  const isChecksummed =
    workload.kind === 'Deployment' &&
    (installation.operator === 'awx' ||
      Object.keys(mapAt(template, ['metadata', 'annotations'])).some((key) => key.startsWith('checksum')));
  if (!isChecksummed) return [template];
  const text = JSON.stringify(template);
  const isUsed = (name: string | undefined): boolean => text.includes(`"${name}"`);
  const generated = (rendering?.objects ?? []).filter(
    ({ value }) =>
      (value.kind === 'ConfigMap' || value.kind === 'Secret') && isUsed(stringAt(value, ['metadata', 'name'])),
  );
  const supplied = [...installation.secrets.values()].filter(({ name }) => isUsed(name));
  return [
    template,
    generated.map(({ value }) => [value.data, value.stringData]),
    supplied.map(({ keys }) => [...keys].map(([key, { value }]) => [key, value])),
    rendering?.python.map(({ before, pasted }) => before + pasted),
  ];
}

function describeRestarts(pairs: readonly Pair[], before: Evaluation, after: Evaluation): string[] {
  const restarted = pairs
    .filter(([old, current]) => !isDeepStrictEqual(restartInputs(old, before), restartInputs(current, after)))
    .map(([, current]) => current);
  const stopsAwx = after.installation.operator === 'awx' && restarted.some(({ kind }) => kind === 'StatefulSet');
  return restarted.length
    ? [`The pods of ${namesOf(restarted)} restart.${stopsAwx ? ' AWX is stopped while its database restarts.' : ''}`]
    : [];
}

function describeScaling(pairs: readonly Pair[]): string[] {
  return pairs.flatMap(([{ replicas: from }, { name, replicas: to }]) =>
    from === undefined || to === undefined || from === to
      ? []
      : [`${code(name)} goes from ${from} to ${counted(to, 'replica')}.`],
  );
}

function changedImages(pairs: readonly Pair[]): { from: string; to: string; container: string }[] {
  return pairs.flatMap(([old, current]) =>
    containersOf(current).flatMap((each) => {
      const container = stringAt(each, ['name']) ?? '';
      const from = stringAt(
        containersOf(old).find((other) => stringAt(other, ['name']) === container),
        ['image'],
      );
      const to = stringAt(each, ['image']);
      return from && to && from !== to ? [{ from, to, container }] : [];
    }),
  );
}

/** Tags that are not numbers compare as neither older nor newer. */
function isOlder({ from, to }: { from: string; to: string }): boolean {
  const [was = '', is = ''] = [from, to].map((image) => splitImage(image).tag);
  return [was, is].every((tag) => /^\d+\./.test(tag)) && compareReleases(is, was) < 0;
}

function describeDatabase(
  { installation: before }: Evaluation,
  { installation: after }: Evaluation,
  isNewApplication: boolean,
): string[] {
  if (migratesPostgres(before, after)) {
    const { major, managed } = databaseOf(after);
    return [
      `${managed ? 'The database' : 'If it is managed, the database'} is copied from PostgreSQL ${databaseOf(before).major} to ${major}, with ${after.resource.kind} stopped meanwhile.`,
    ];
  }
  return isNewApplication ? ["The new version's migrations run on the database, and cannot be undone."] : [];
}

function describeChange(before: Evaluation, after: Evaluation): string[] {
  const [from, to] = [before.installation.release.version, after.installation.release.version];
  const release = from === to ? [] : [`The operator goes from ${from} to ${to}.`];
  if (written(after.installation, 'auto_upgrade') === false)
    return [...release, 'Nothing else changes while `auto_upgrade` is off.'];
  const isApp = isApplication(after.installation);
  if (!before.rendering || !after.rendering)
    return [...release, ...(isApp ? describeDatabase(before, after, false) : [])];

  const [old, current] = [lasting(before), lasting(after)];
  const namespaces = [before, after].map(({ installation }) => installation.resource.namespace);
  const hasMoved = namespaces.every(Boolean) && namespaces[0] !== namespaces[1];
  const pairs = current.flatMap((workload) =>
    old.filter(({ name }) => !hasMoved && name === workload.name).map((earlier) => [earlier, workload] as const),
  );
  const added = current.filter((workload) => !pairs.some((pair) => pair.includes(workload)));
  const replaced = old.filter((workload) => !pairs.some((pair) => pair.includes(workload)));
  const restarts = describeRestarts(pairs, before, after);
  const images = changedImages(pairs);
  const swaps = [...new Set(images.map((image) => `${code(image.from)} becomes ${code(image.to)}`))];
  const isNewApplication = images.some((image) => /-(?:task|api)$/.test(image.container) && !isOlder(image));
  return [
    ...release,
    ...(restarts.length || replaced.length || !pairs.length ? restarts : ['No running pod restarts.']),
    ...describeScaling(pairs),
    ...(added.length ? [`New pods start for ${namesOf(added)}.`] : []),
    ...(replaced.length ? [`The ${hasMoved ? 'old ' : ''}pods of ${namesOf(replaced)} are no longer wanted.`] : []),
    ...(swaps.length
      ? [
          `Images: ${swaps.slice(0, MAX_IMAGES).join('; ')}${swaps.length > MAX_IMAGES ? `; and ${swaps.length - MAX_IMAGES} more` : ''}.`,
        ]
      : []),
    ...(isApp ? describeDatabase(before, after, isNewApplication) : []),
    ...describeRequests(requestsOf(old), requestsOf(current)),
  ];
}

/** Whether only files changed, as when a comment is edited or a directory moves. */
function isUntouched(before: Evaluation, after: Evaluation): boolean {
  const stateOf = ({ installation: { resource, release, secrets }, rendering }: Evaluation): unknown[] => [
    release.version,
    resource.node.value,
    [...secrets.values()].map(({ manifest }) => manifest.node.value),
    rendering?.objects.map(({ value }) => value),
  ];
  return isDeepStrictEqual(stateOf(before), stateOf(after));
}

/** What merging will do to one installation, a sentence each. */
export function describeImpact(before: Evaluation | undefined, after: Evaluation | undefined): string[] {
  if (before && after) return isUntouched(before, after) ? [] : describeChange(before, after);
  const only = after ?? before;
  const workloads = only ? lasting(only) : [];
  if (!workloads.length) return [];
  const requests = requestsOf(workloads);
  return after
    ? [`New pods start for ${namesOf(workloads)}.`, ...(requests ? [`They request ${requests} in all.`] : [])]
    : [`If it is pruned, the pods of ${namesOf(workloads)} stop${requests ? `, which frees ${requests}` : ''}.`];
}
