import type { Manifest } from '../../../model/build.ts';
import { fix, setTo } from '../../../model/fix.ts';
import type { Node } from '../../../model/node.ts';
import { holdsPlaceholder } from '../../../model/placeholder.ts';
import { isList, type Path } from '../../../model/value.ts';
import { code } from '../../../model/wording.ts';
import { type Chart, type Draft, named } from './chart.ts';
import { coreObject, NO_PART, type Part } from './part.ts';

type Purpose = 'postgres' | 'projects';

const inSpec = (field: string): Path => ['AWX', 'spec', field];
const setting = (purpose: Purpose, name: string): Path => ['customVolumes', purpose, name];

function quotedOr(chart: Chart, fallback: string, ...paths: readonly Path[]): Draft {
  const path = chart.firstOf(...paths);
  const node = path && chart.node(path);
  return node ? chart.quoted(node) : fallback;
}

function storageClass(chart: Chart, purpose: Purpose): Node {
  const path = chart.firstOf(setting(purpose, 'storageClassName'), inSpec(`${purpose}_storage_class`));
  return path ? chart.pasted(path) : chart.derivedName(`${purpose}-volume`, setting(purpose, 'enabled'));
}

function accessModes(chart: Chart, ...paths: readonly Path[]): Draft {
  const path = chart.firstOf(...paths);
  const value = path && chart.value(path);
  if (!path || !isList(value)) return [path ? chart.pasted(path) : 'ReadWriteOnce'];
  const at = chart.ref(path);
  chart.report(
    'helm-unquoted-value',
    path,
    `The chart pastes ${named(path)} as one item of a list, so a list here gives a list within a list, and the API ` +
      'server refuses the volume. Give one access mode as a string.',
    { fixes: () => [fix('Give one access mode', setTo(at, value[0] ?? null))] },
  );
  return chart.node(path);
}

interface Volume {
  readonly accessModes: Draft;
  readonly storage: Draft;
  readonly storageClassName: Node;
  readonly path: Draft;
}

function hostPathVolume(chart: Chart, purpose: Purpose, { storage, path, ...shared }: Volume): Manifest {
  const enabled = setting(purpose, 'enabled');
  const persistentVolumeReclaimPolicy = quotedOr(chart, 'Retain', setting(purpose, 'reclaimPolicy'));
  const spec = { ...shared, persistentVolumeReclaimPolicy, capacity: { storage }, hostPath: { path } };
  return coreObject(
    'PersistentVolume',
    chart.derivedName(`${purpose}-volume`, enabled),
    { spec },
    chart.origin(enabled),
  );
}

function reportIdle(chart: Chart, purpose: Purpose, reason: string): Part {
  const enabled = setting(purpose, 'enabled');
  chart.report('helm-not-enabled', enabled, `${named(enabled)} creates no volume, because ${reason}`);
  return NO_PART;
}

export function postgresVolumePart(chart: Chart): Part {
  const enabled = setting('postgres', 'enabled');
  if (!chart.has('customVolumes') || !chart.isOn(enabled)) return NO_PART;
  const external = chart.firstOf(['AWX', 'postgres', 'enabled'], inSpec('postgres_configuration_secret'));
  if (external) {
    return reportIdle(chart, 'postgres', `${named(external)} configures a database Secret. Remove one of the two.`);
  }
  const storageClassName = storageClass(chart, 'postgres');
  const claimed = chart.value(inSpec('postgres_storage_class'));
  if (claimed && claimed !== storageClassName.value && !holdsPlaceholder([claimed, storageClassName.value])) {
    chart.report(
      'helm-conflicting-values',
      setting('postgres', 'storageClassName'),
      `The chart gives the volume the class ${code(storageClassName.value)}, while the database claims ` +
        `${code(claimed)} through \`postgres_storage_class\`, so the volume is never used. Make the two agree.`,
    );
  }
  const hostPath = chart.firstOf(setting('postgres', 'hostPath'), inSpec('postgres_data_path'));
  const storage = quotedOr(chart, '8Gi', setting('postgres', 'size'));
  const volume = hostPathVolume(chart, 'postgres', {
    accessModes: accessModes(chart, setting('postgres', 'accessModes')),
    storage,
    storageClassName,
    path: chart.has('postgresHostPath')
      ? chart.quoted(chart.required(hostPath ?? setting('postgres', 'hostPath'), enabled))
      : '/var/lib/pgsql/data/userdata',
  });
  return {
    manifests: [volume],
    spec: { postgres_storage_class: storageClassName, postgres_storage_requirements: { requests: { storage } } },
  };
}

export function projectsVolumePart(chart: Chart): Part {
  const enabled = setting('projects', 'enabled');
  if (!chart.has('customVolumes') || !chart.isOn(enabled)) return NO_PART;
  if (!chart.isOn(inSpec('projects_persistence'))) {
    return reportIdle(chart, 'projects', '`AWX.spec.projects_persistence` is off. Turn it on.');
  }
  if (chart.isOn(inSpec('projects_existing_claim'))) {
    return reportIdle(chart, 'projects', '`AWX.spec.projects_existing_claim` names a claim. Remove one of the two.');
  }
  const shared = {
    accessModes: accessModes(chart, setting('projects', 'accessModes'), inSpec('projects_storage_access_mode')),
    storageClassName: storageClass(chart, 'projects'),
  };
  const storage = quotedOr(chart, '8Gi', setting('projects', 'size'), inSpec('projects_storage_size'));
  const path = chart.quoted(chart.required(setting('projects', 'hostPath'), enabled));
  const name = chart.derivedName('projects-claim', enabled);
  const spec = { ...shared, volumeMode: 'Filesystem', resources: { requests: { storage } } };
  return {
    manifests: [
      hostPathVolume(chart, 'projects', { ...shared, storage, path }),
      coreObject('PersistentVolumeClaim', name, { spec }, chart.origin(enabled)),
    ],
    spec: { projects_existing_claim: name },
  };
}
