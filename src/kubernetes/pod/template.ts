import { listAt, type ValueMap } from '../../model/value.ts';
import { checkLabelsAndAnnotations } from '../metadata.ts';
import { DNS_LABEL, DNS_SUBDOMAIN, HOST_NAME, IP_ADDRESS, oneOf } from '../names.ts';
import { requireUnique, type Section } from '../section.ts';
import { isSame } from '../twins.ts';
import { checkPodAnnotations } from './annotations.ts';
import { checkContainer, checkRunsOnce } from './container.ts';
import { checkMounts, checkVolumeName, volumeNames } from './mounts.ts';
import { checkScheduling } from './scheduling.ts';
import { checkPodSecurity, checkRoot } from './security.ts';
import { checkVolumeSource } from './volumes.ts';

const DNS_POLICY = oneOf('ClusterFirst', 'ClusterFirstWithHostNet', 'Default', 'None');

function checkHostAlias(alias: Section): void {
  alias.match('ip', IP_ADDRESS);
  alias.matchItems('hostnames', HOST_NAME);
}

/** The API server does not judge a volume that it sets aside. */
function isKept(volume: Section, claims: readonly Section[]): boolean {
  if (volume.has('image')) {
    const reason = 'an `image` volume is dropped, together with its mounts';
    volume.report('altered', 'image', reason, { versions: { before: '1.35' } });
  } else if (claims.some((claim) => claim.at('metadata').text('name') === volume.text('name'))) {
    volume.report('altered', 'name', `${volume.describe('name')}, so the claim of that name replaces it`);
  } else return true;
  return false;
}

function checkContainers(containers: readonly Section[], pod: Section, claims: readonly Section[]): void {
  const names = volumeNames(pod, claims);
  for (const container of containers) {
    checkContainer(container, pod);
    checkMounts(container, names);
    checkRoot(container, pod);
  }
}

/** The last pod without claims in which nothing was found. The next overlay's often differs in one container only. */
let lastSound: ValueMap | undefined;

/** `claims` are a StatefulSet's claim templates, each of which replaces the volume of its name. */
export function checkPodTemplate(template: Section, claims: readonly Section[] = []): void {
  const [metadata, pod] = [template.at('metadata'), template.at('spec')];
  const own = pod.items('containers');
  const containers = [...own, ...pod.items('initContainers')];
  checkLabelsAndAnnotations(metadata);
  checkPodAnnotations(metadata.at('annotations'), containers);
  pod.require('containers');
  requireUnique(containers, 'name', 'container');

  const known =
    claims.length || !isSame(pod.value, lastSound, 'containers') ? undefined : listAt(lastSound, ['containers']);
  const isSound = pod.passes(() => {
    if (!known) checkPod(pod, containers, claims);
    else
      checkContainers(
        own.filter(({ value }, index) => !isSame(value, known[index])),
        pod,
        claims,
      );
  });
  if (isSound && !claims.length) lastSound = pod.value;
}

function checkPod(pod: Section, containers: readonly Section[], claims: readonly Section[]): void {
  const volumes = pod.items('volumes').filter((volume) => isKept(volume, claims));
  for (const volume of volumes) {
    checkVolumeName(volume, containers);
    checkVolumeSource(volume);
  }
  requireUnique(volumes, 'name', 'volume of the pod');
  checkContainers(containers, pod, claims);
  pod.each('initContainers', checkRunsOnce);

  checkScheduling(pod);
  pod.ifSet('securityContext', checkPodSecurity);
  pod.each('hostAliases', checkHostAlias);
  pod.matchUnlessEmpty('dnsPolicy', DNS_POLICY);
  if (pod.text('dnsPolicy') === 'None') pod.at('dnsConfig').require('nameservers');
  const account = pod.text('serviceAccountName') ? 'serviceAccountName' : 'serviceAccount';
  for (const key of [account, 'priorityClassName', 'nodeName']) pod.matchUnlessEmpty(key, DNS_SUBDOMAIN);
  for (const key of ['hostname', 'subdomain']) pod.matchUnlessEmpty(key, DNS_LABEL);
  pod.matchIfSet('runtimeClassName', DNS_SUBDOMAIN);
}
