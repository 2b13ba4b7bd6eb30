import { isPlaceholder } from '../../model/placeholder.ts';
import { didYouMean } from '../../model/spelling.ts';
import { isList, isMap } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { DNS_LABEL, oneOf } from '../names.ts';
import { RELATIVE_PATH } from '../paths.ts';
import { requireUnique, type Section } from '../section.ts';
import type { Repair } from '../violation.ts';

const PROPAGATION = oneOf('None', 'HostToContainer', 'Bidirectional');
const RECURSIVE = oneOf('Disabled', 'IfPossible', 'Enabled');

/** The names that a pod's mounts may use. Undefined if some are unknown, so that no mount can be faulted. */
export function volumeNames(pod: Section, claims: readonly Section[]): ReadonlySet<string> | undefined {
  if (pod.has('volumes') && !isList(pod.raw('volumes'))) return undefined;
  const names = new Set(claims.map((claim) => claim.at('metadata').text('name')));
  for (const volume of pod.list('volumes')) {
    if (!isMap(volume) || typeof volume.name !== 'string') return undefined;
    names.add(volume.name);
  }
  return names;
}

/** A bad name is one mistake, in the volume and in every mount of it, and one repair renames them all. */
export function checkVolumeName(volume: Section, containers: readonly Section[]): void {
  const name = volume.text('name');
  if (!DNS_LABEL.flaw(name)) return;
  const mounts = containers.flatMap((container) => container.items('volumeMounts'));
  const uses = [volume, ...mounts.filter((mount) => mount.text('name') === name)];
  const repairs = (DNS_LABEL.repair?.(name) ?? []).map(
    (meant): Repair => ({
      title: `Rename the volume to ${code(meant)} wherever it is named`,
      edits: uses.map((use) => ({ op: 'set', path: use.path('name'), value: meant })),
    }),
  );
  volume.match('name', DNS_LABEL, { repairs });
}

function checkMount(mount: Section, container: Section, volumes: ReadonlySet<string> | undefined): void {
  const name = mount.text('name');
  if (!name || !mount.text('mountPath')) mount.require('name', 'mountPath');
  if (name && volumes && !volumes.has(name) && ![...volumes].some(isPlaceholder)) {
    const meant = didYouMean(name, volumes);
    const reason = `the pod has no volume ${code(name)} to mount${meant ? ` (did you mean ${code(meant)}?)` : ''}`;
    mount.report('refused', 'name', reason, {
      repairs: meant ? [mount.replacement('name', meant)] : [],
      advice: 'Add the volume, or remove the mount',
    });
  }
  mount.matchUnlessEmpty('subPath', RELATIVE_PATH);
  if (mount.text('subPathExpr')) {
    mount.match('subPathExpr', RELATIVE_PATH);
    if (mount.text('subPath')) mount.atMostOne(['subPath', 'subPathExpr']);
  }
  mount.matchIfSet('mountPropagation', PROPAGATION);
  const propagation = mount.text('mountPropagation');
  if (propagation === 'Bidirectional' && container.at('securityContext').raw('privileged') !== true) {
    mount.refuse('mountPropagation', 'be `None` or `HostToContainer` in a container that is not privileged', {
      related: [container.path('securityContext', 'privileged')],
    });
  }
  mount.matchIfSet('recursiveReadOnly', RECURSIVE);
  const recursive = mount.text('recursiveReadOnly');
  if (recursive !== 'Enabled' && recursive !== 'IfPossible') return;
  if (mount.raw('readOnly') !== true) mount.refuse('readOnly', 'be `true` for `recursiveReadOnly`');
  if (propagation && propagation !== 'None') mount.refuse('mountPropagation', 'be `None` for `recursiveReadOnly`');
}

export function checkMounts(container: Section, volumes: ReadonlySet<string> | undefined): void {
  const mounts = container.items('volumeMounts');
  for (const mount of mounts) checkMount(mount, container, volumes);
  requireUnique(mounts, 'mountPath', 'mount of the container');
}
