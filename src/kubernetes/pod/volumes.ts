import { code } from '../../model/wording.ts';
import { checkClaimSpec } from '../kinds/claim.ts';
import { checkLabelsAndAnnotations } from '../metadata.ts';
import { DNS_SUBDOMAIN, oneOf } from '../names.ts';
import { VOLUME_FILE, WITHOUT_BACKSTEPS } from '../paths.ts';
import { parseQuantity } from '../quantity.ts';
import { repairEnum } from '../repairs.ts';
import { requireUnique, type Section } from '../section.ts';
import { fieldType, typeNamed } from '../types.ts';
import { checkFieldRef, checkResourceFieldRef, FILE_FIELD } from './downward.ts';
import { STORAGE_DRIVERS } from './storage-drivers.ts';

const HOST_PATH_TYPE = oneOf(
  ...['DirectoryOrCreate', 'Directory', 'FileOrCreate', 'File', 'Socket', 'CharDevice', 'BlockDevice'],
);
const PROJECTIONS = ['secret', 'configMap', 'downwardAPI', 'serviceAccountToken'];

function checkMode(source: Section, key: string): void {
  const mode = source.number(key);
  if (mode >= 0 && mode <= 0o777) return;
  const octal = /^[0-7]{3}$/.test(String(mode)) ? Number.parseInt(String(mode), 8) : undefined;
  const repairs = octal ? [{ ...source.replacement(key, octal), title: `Write octal ${mode} as ${octal}` }] : [];
  source.refuse(key, 'be from 0 to 511, or from 0000 to 0777 in octal', { repairs });
}

/** The API server takes any name here, even one that nothing can have. */
function checkReference(source: Section, key: string, kind: string): void {
  const name = source.text(key);
  if (!name) source.require(key);
  else if (DNS_SUBDOMAIN.flaw(name) && source.raw('optional') !== true) {
    source.report('stalls', key, `${source.describe(key)}, which is not a name that a ${kind} can have`);
  }
}

function checkKeyToPath(item: Section): void {
  item.require('key');
  item.match('path', VOLUME_FILE);
  checkMode(item, 'mode');
}

function checkKeyed(source: Section, key: string, kind: string): void {
  checkReference(source, key, kind);
  checkMode(source, 'defaultMode');
  source.each('items', checkKeyToPath);
}

function checkDownwardFile(file: Section): void {
  file.match('path', VOLUME_FILE);
  checkMode(file, 'mode');
  file.exactlyOne(['fieldRef', 'resourceFieldRef']);
  file.ifSet('fieldRef', (reference) => checkFieldRef(reference, FILE_FIELD));
  file.ifSet('resourceFieldRef', (reference) => {
    reference.require('containerName');
    checkResourceFieldRef(reference);
  });
}

function checkDownward(source: Section): void {
  checkMode(source, 'defaultMode');
  source.each('items', checkDownwardFile);
}

function checkProjected(projected: Section): void {
  checkMode(projected, 'defaultMode');
  const files: Section[] = [];
  for (const source of projected.items('sources')) {
    for (const kind of source.atMostOne(PROJECTIONS)) files.push(...source.at(kind).items('items'));
    source.ifSet('secret', (secret) => checkKeyed(secret, 'name', 'Secret'));
    source.ifSet('configMap', (configMap) => checkKeyed(configMap, 'name', 'ConfigMap'));
    source.ifSet('downwardAPI', checkDownward);
    source.ifSet('serviceAccountToken', (token) => {
      token.match('path', VOLUME_FILE);
      token.within('expirationSeconds', 600, 2 ** 32);
    });
  }
  requireUnique(files, 'path', 'file of the volume');
}

function checkEmptyDir(source: Section): void {
  if ((parseQuantity(source.raw('sizeLimit')) ?? 0n) < 0n) source.refuse('sizeLimit', 'not be negative');
  const medium = source.text('medium');
  if (/^(?:|Memory|HugePages(?:-.+)?)$/.test(medium)) return;
  const repairs = repairEnum(medium, ['Memory']).map((meant) => source.replacement('medium', meant));
  source.report('stalls', 'medium', `${source.describe('medium')}, but nodes know only \`Memory\` and \`HugePages\``, {
    repairs,
  });
}

function checkEphemeral(source: Section): void {
  source.exactlyOne(['volumeClaimTemplate']);
  source.ifSet('volumeClaimTemplate', (template) => {
    const metadata = template.at('metadata');
    checkLabelsAndAnnotations(metadata);
    for (const key of metadata.keys()) {
      const isSet = key === 'deletionGracePeriodSeconds' ? metadata.has(key) : metadata.raw(key);
      if (key === 'labels' || key === 'annotations' || !isSet || !fieldType(typeNamed('ObjectMeta'), key)) continue;
      metadata.refuse(key, 'be absent', { repairs: [metadata.removal(key)] });
    }
    checkClaimSpec(template.at('spec'));
  });
}

const SOURCES = new Map<string, (source: Section, volume: Section) => void>(
  Object.entries({
    ...STORAGE_DRIVERS,
    configMap: (source: Section) => checkKeyed(source, 'name', 'ConfigMap'),
    downwardAPI: checkDownward,
    emptyDir: checkEmptyDir,
    ephemeral: checkEphemeral,
    hostPath(source: Section) {
      source.require('path');
      source.match('path', WITHOUT_BACKSTEPS);
      source.matchUnlessEmpty('type', HOST_PATH_TYPE);
    },
    persistentVolumeClaim: (source: Section) => checkReference(source, 'claimName', 'PersistentVolumeClaim'),
    projected: checkProjected,
    secret: (source: Section) => checkKeyed(source, 'secretName', 'Secret'),
  }),
);

/** Everything about a volume but its name. */
export function checkVolumeSource(volume: Section): void {
  const keys = volume.keys();
  const sources = volume.atMostOne(keys.filter((key) => SOURCES.has(key)));
  for (const key of sources) SOURCES.get(key)?.(volume.at(key), volume);
  if (sources.length || keys.includes('emptyDir')) return;
  const reason = `the volume ${code(volume.text('name'))} has no source, so it becomes an empty directory`;
  volume.report('altered', undefined, reason, { advice: 'Give it a source, or write `emptyDir: {}`' });
}
