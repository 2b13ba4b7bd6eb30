import { DNS_LABEL, DNS_SUBDOMAIN, type Format, oneOf, patterned } from '../names.ts';
import { ABSOLUTE_PATH, RELATIVE_PATH } from '../paths.ts';
import type { Check, Section } from '../section.ts';

const CSI_DRIVER: Format = {
  flaw: (text) => (text.length > 63 ? 'be at most 63 characters long' : DNS_SUBDOMAIN.flaw(text.toLowerCase())),
};
const ISCSI_NAME = patterned(
  /^(?=iqn).*iqn\.\d{4}-\d\d\.[A-Za-z\d.-]+:[^,;*&$|\s]+$|^eui.[A-Za-z\d]{16}$|^naa.[A-Za-z\d]{32}$/,
  1024,
  'be an iSCSI name in the `iqn`, `eui` or `naa` form',
);
const HOST_PORT = /^(?:\[[^[\]]*\]|[^:[\]]*):[^:[\]]*$/;
const QUOBYTE_REGISTRY: Format = {
  flaw: (text) => (text.split(',').every((pair) => HOST_PORT.test(pair)) ? undefined : 'be `host:port` pairs'),
};
const FLEX_OPTION: Format = {
  flaw: (key) =>
    /^(?:[^/]*\.)?(?:kubernetes|k8s)\.io(?:\/|$)/i.test(key) ? 'be outside `kubernetes.io` and `k8s.io`' : undefined,
};
const AZURE_CACHING = oneOf('None', 'ReadOnly', 'ReadWrite');
const AZURE_KIND = oneOf('Shared', 'Dedicated', 'Managed');

const requiring =
  (...keys: string[]): Check =>
  (source) =>
    source.require(...keys);
const requireName = requiring('name');

function checkDisk(source: Section, id: string): void {
  source.require(id);
  source.within('partition', 0, 255);
}

function checkIscsi(source: Section, volume: Section): void {
  source.require('targetPortal');
  source.match('iqn', ISCSI_NAME);
  source.matchIfSet('initiatorName', ISCSI_NAME);
  source.within('lun', 0, 255);
  const usesChap = source.raw('chapAuthDiscovery') === true || source.raw('chapAuthSession') === true;
  if (usesChap && !source.has('secretRef')) source.refuse('secretRef', 'be set for CHAP');
  if (source.has('initiatorName') && volume.text('name').length + source.text('targetPortal').length > 63) {
    source.refuse('targetPortal', 'have at most 63 characters together with the name of the volume');
  }
}

function checkFibreChannel(source: Section): void {
  const hasTargets = source.list('targetWWNs').length > 0;
  if (hasTargets === source.list('wwids').length > 0)
    source.refuse('targetWWNs', 'be set if and only if `wwids` is not');
  if (!hasTargets) return;
  if (source.has('lun')) source.within('lun', 0, 255);
  else source.refuse('lun', 'be set together with `targetWWNs`');
}

function checkAzureDisk(source: Section): void {
  source.require('diskName');
  source.matchIfSet('cachingMode', AZURE_CACHING);
  source.matchIfSet('kind', AZURE_KIND);
  const start = source.text('kind') === 'Managed' ? '/subscriptions/' : 'https://';
  if (!source.text('diskURI').startsWith(start)) {
    source.refuse('diskURI', `start with \`${start}\``, { related: [source.path('kind')] });
  }
}

/** The volume sources that reach storage outside the cluster. */
export const STORAGE_DRIVERS: Readonly<Record<string, (source: Section, volume: Section) => void>> = {
  awsElasticBlockStore: (source) => checkDisk(source, 'volumeID'),
  azureDisk: checkAzureDisk,
  azureFile: requiring('secretName', 'shareName'),
  cephfs: requiring('monitors'),
  cinder(source) {
    source.require('volumeID');
    source.ifSet('secretRef', requireName);
  },
  csi(source) {
    source.match('driver', CSI_DRIVER);
    source.ifSet('nodePublishSecretRef', (reference) => reference.match('name', DNS_SUBDOMAIN));
  },
  fc: checkFibreChannel,
  flexVolume(source) {
    source.require('driver');
    source.at('options').matchEntries(FLEX_OPTION);
  },
  flocker(source) {
    const name = source.text('datasetName');
    if (!name === !source.text('datasetUUID'))
      source.refuse('datasetName', 'be set if and only if `datasetUUID` is not');
    else if (name.includes('/')) source.refuse('datasetName', 'not hold `/`');
  },
  gcePersistentDisk: (source) => checkDisk(source, 'pdName'),
  gitRepo(source) {
    source.require('repository');
    source.match('directory', RELATIVE_PATH);
  },
  glusterfs: requiring('endpoints', 'path'),
  iscsi: checkIscsi,
  nfs(source) {
    source.require('server');
    source.match('path', ABSOLUTE_PATH);
  },
  photonPersistentDisk: requiring('pdID'),
  portworxVolume: requiring('volumeID'),
  quobyte(source) {
    source.require('volume');
    source.match('registry', QUOBYTE_REGISTRY);
    if (source.text('tenant').length > 64) source.refuse('tenant', 'be at most 64 characters long');
  },
  rbd: requiring('monitors', 'image'),
  scaleIO: requiring('gateway', 'system', 'volumeName'),
  storageos(source) {
    source.match('volumeName', DNS_LABEL);
    source.matchUnlessEmpty('volumeNamespace', DNS_LABEL);
    source.ifSet('secretRef', requireName);
  },
  vsphereVolume: requiring('volumePath'),
};
