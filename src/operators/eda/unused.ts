// Says why a field that is set was never read while rendering.

import { fieldsOf } from '../../catalogue/index.ts';
import { isMap } from '../../model/value.ts';
import { externalDatabase, NO_INIT_ON_OPENSHIFT } from '../common/postgres.ts';
import { type Disuse, type Field, needsSwitch, reportUnusedFields } from '../toolkit/index.ts';
import type { Eda } from './context.ts';
import type { Database } from './databases.ts';

/** These steer the operator's own steps and show in no object, or are on by default. */
const ACTS_ELSEWHERE =
  /^(?:no_log|set_self_labels|kind|api_version|deployment_type|pg_dump_suffix|postgres_label_selector|event_stream\.mtls)$/;

/** Fields that apply only when another has a certain value. */
const SWITCHES: readonly (readonly [RegExp, string, string])[] = [
  [/^(?:hostname$|ingress_)/, 'ingress_type', 'ingress'],
  [/^route_/, 'ingress_type', 'route'],
  [/^nodeport_/, 'service_type', 'NodePort'],
  [/^loadbalancer_/, 'service_type', 'LoadBalancer'],
];

function ofDatabase({ run }: Eda, database: Database, path: string): Disuse | undefined {
  if (!database.isCertain) return undefined;
  if (!database.isManaged) return externalDatabase(database.name);
  const restsOn = [database.name];
  if (path.startsWith('database_')) return { because: 'the database Secret gives the name and the user.', restsOn };
  if (run.cluster.platform === 'openshift') return NO_INIT_ON_OPENSHIFT;
  return { because: 'the init container runs only with `postgres_data_volume_init: true`.' };
}

function explain(eda: Eda, database: Database, path: string): Disuse | undefined {
  const { run, has, hasUi } = eda;
  if (ACTS_ELSEWHERE.test(path)) return undefined;
  if (path.startsWith('redis') && !has.redisQueue)
    return { because: 'this release runs no Redis. Remove what is not needed.' };
  if (!hasUi && /^(?:ui$|service_type|nodeport_|loadbalancer_)/.test(path)) {
    return { because: '`ui_disabled` turns off the UI and its Service.', restsOn: [run.field('ui_disabled')] };
  }
  // A version without its image has a finding of its own.
  if (path.endsWith('_version') && path.includes('image') && (database.isManaged || !path.startsWith('postgres'))) {
    return undefined;
  }
  const [, name, wanted] = SWITCHES.find(([fields]) => fields.test(path)) ?? [];
  if (name && wanted) return needsSwitch(run, name, wanted);
  if (path === 'event_stream.prefix') {
    return { because: 'it is only added to `public_base_url`. Set that too.', restsOn: [run.field('public_base_url')] };
  }
  if (/^(?:database|postgres_image)/.test(path) && !/ssl_mode|keep_pvc/.test(path))
    return ofDatabase(eda, database, path);
  return { because: `operator ${run.release} accepts such fields and never reads them. Remove what is not needed.` };
}

export function reportUnread(eda: Eda, database: Database): void {
  const { run } = eda;
  const declared = fieldsOf('EDA', run.installation.release.crdVersion) ?? [];
  const fields = run.writtenFields().flatMap(([name, field]): [string, Field][] => {
    // A field that the CRD lacks has a finding already.
    if (!declared.includes(String(field.ref.path[1]))) return [];
    const isOff = (name === 'redis' && !eda.has.redisQueue) || (name === 'ui' && !eda.hasUi);
    if (!isMap(field.peek) || isOff) return [[name, field]];
    return Object.keys(field.peek).map((key) => [`${name}.${key}`, field.get(key)]);
  });
  reportUnusedFields(
    run,
    (path) => explain(eda, database, path),
    fields.filter(([, field]) => field.written),
  );
}
