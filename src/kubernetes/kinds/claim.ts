import { checkSelector } from '../metadata.ts';
import { DNS_SUBDOMAIN, oneOf } from '../names.ts';
import { amountOf, checkUnit } from '../pod/resources.ts';
import type { Section } from '../section.ts';

const ACCESS_MODE = oneOf('ReadWriteOnce', 'ReadOnlyMany', 'ReadWriteMany', 'ReadWriteOncePod');
const VOLUME_MODE = oneOf('Filesystem', 'Block');

function checkDataSource(source: Section): void {
  source.require('name', 'kind');
  source.matchUnlessEmpty('apiGroup', DNS_SUBDOMAIN);
  if (!source.text('apiGroup') && source.text('kind') !== 'PersistentVolumeClaim') {
    source.refuse('apiGroup', 'be set unless `kind` is `PersistentVolumeClaim`', { related: [source.path('kind')] });
  }
}

export function checkClaimSpec(spec: Section): void {
  spec.require('accessModes');
  spec.matchItems('accessModes', ACCESS_MODE);
  const modes = new Set(spec.list('accessModes'));
  if (modes.has('ReadWriteOncePod') && modes.size > 1) spec.refuse('accessModes', 'hold `ReadWriteOncePod` alone');
  const requests = spec.at('resources').at('requests');
  const size = amountOf(requests, 'storage');
  if (size !== undefined && size <= 0n) requests.refuse('storage', 'be a size above zero, such as `8Gi`');
  else if (size) checkUnit(requests, 'storage', size);
  spec.matchUnlessEmpty('storageClassName', DNS_SUBDOMAIN);
  spec.matchUnlessEmpty('volumeAttributesClassName', DNS_SUBDOMAIN);
  spec.matchIfSet('volumeMode', VOLUME_MODE);
  spec.ifSet('selector', checkSelector);
  spec.ifSet('dataSource', checkDataSource);
  spec.ifSet('dataSourceRef', checkDataSource);
  if (!spec.has('dataSource') || !spec.has('dataSourceRef')) return;
  const [source, reference] = [spec.at('dataSource'), spec.at('dataSourceRef')];
  for (const key of ['apiGroup', 'kind', 'name']) {
    if (source.text(key) === reference.text(key)) continue;
    source.refuse(key, 'be the same as in `dataSourceRef`', { related: [reference.path(key)] });
  }
}
