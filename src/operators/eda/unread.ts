// Finds the fields that are set and that rendering never read.
import { isDeepStrictEqual } from 'node:util';
import { fieldsOf } from '../../catalogue/index.ts';
import { isMap, valueAt } from '../../model/value.ts';
import type { Field } from '../toolkit/index.ts';
import type { Database } from './databases.ts';
import type { Instance } from './instance.ts';

/** These steer the run, or EDA's first start, and show in no object. */
const ACTS_ELSEWHERE =
  /^(?:no_log|admin_user|admin_email|kind|api_version|deployment_type|pg_dump_suffix|postgres_label_selector)$/;

interface Reason {
  /** Matches a field's path, joined by dots. The first reason that matches and applies is given. */
  readonly fields: RegExp;
  applies?(eda: Instance, database: Database): boolean;
  /** Follows "has no effect". */
  readonly because: string;
  /** The field that decides it. */
  readonly decidedBy?: string;
}

const NEVER_READ = ': the CRD accepts it, and the operator never reads it. Remove it.';

const REASONS: readonly Reason[] = [
  {
    fields: /^redis/,
    applies: ({ does }) => !does.redisQueue,
    because: ', because this release runs no Redis. Remove it.',
  },
  {
    fields: /^(?:ui(?:\.|$)|service_type|nodeport_|loadbalancer_)/,
    applies: ({ hasUi }) => !hasUi,
    because: ', because it configures the UI, and `ui_disabled` turns that off.',
    decidedBy: 'ui_disabled',
  },
  {
    fields: /^hostname$/,
    because: ' unless `ingress_type` is `ingress`. A Route takes `route_host`.',
    decidedBy: 'ingress_type',
  },
  { fields: /^ingress_/, because: ' unless `ingress_type` is `ingress`.', decidedBy: 'ingress_type' },
  { fields: /^route_/, because: ' unless `ingress_type` is `route`.', decidedBy: 'ingress_type' },
  { fields: /^nodeport_/, because: ' unless `service_type` is `NodePort`.', decidedBy: 'service_type' },
  { fields: /^loadbalancer_/, because: ' unless `service_type` is `LoadBalancer`.', decidedBy: 'service_type' },
  { fields: /^database\.postgres_ssl_mode$/, because: NEVER_READ },
  {
    fields: /^(?:database|postgres_image)/,
    applies: (_, { isManaged }) => !isManaged,
    because: ', because the database is external: its Secret does not say `type: managed`.',
  },
  { fields: /^database_(?:name|username)$/, because: ', because the database Secret already gives it.' },
  {
    fields: /^database\.postgres_(?:data_volume_init|init_container_commands)$/,
    applies: ({ run }) => run.cluster.platform === 'openshift',
    because: ' on OpenShift, where the operator leaves the init container out.',
  },
  { fields: /^database\.postgres_init_container_commands$/, because: ' unless `postgres_data_volume_init` is true.' },
  {
    fields: /^event_stream\.(?:prefix|mtls)$/,
    because: ' unless `public_base_url` is set.',
    decidedBy: 'public_base_url',
  },
];

/** Writing out a default, or leaving a field empty, asks for nothing. */
function asksForSomething(field: Field, path: string): boolean {
  const { peek, run } = field;
  const fallback = path === 'event_stream.mtls' ? true : valueAt(run.role.defaults, [path]);
  if (fallback !== undefined) return String(peek).toLowerCase() !== String(fallback).toLowerCase() && peek !== '';
  return ![false, null, '', [], {}].some((empty) => isDeepStrictEqual(peek, empty));
}

function report(eda: Instance, database: Database, field: Field, path: string): void {
  const { run } = eda;
  // The repository does not show whether the operator runs the database.
  if (/^(?:database|postgres_image)/.test(path) && !database.isCertain) return;
  if (!field.written || !asksForSomething(field, path)) return;
  const reason = REASONS.find(({ fields, applies }) => fields.test(path) && (applies?.(eda, database) ?? true));
  const decider = reason?.decidedBy ? run.field(reason.decidedBy) : undefined;
  if (decider?.unknown) return;
  const message = `With operator ${run.release}, ${field.label} has no effect${reason?.because ?? NEVER_READ}`;
  run.report('ignored-field', { ...field.ref, key: true }, message, { restsOn: decider && [decider] });
}

export function reportUnread(eda: Instance, database: Database): void {
  const { run } = eda;
  const declared = fieldsOf('EDA', run.installation.release.crdVersion) ?? [];
  for (const [name, field] of run.writtenFields()) {
    // A field that the CRD lacks has a finding already.
    if (ACTS_ELSEWHERE.test(name) || !declared.includes(String(field.ref.path[1]))) continue;
    if (!run.isUsed(field)) report(eda, database, field, name);
    else if (isMap(field.peek)) {
      for (const key of Object.keys(field.peek)) {
        if (!run.isUsed(field.get(key))) report(eda, database, field.get(key), `${name}.${key}`);
      }
    }
  }
}
