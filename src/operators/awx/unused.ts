import { fix, setTo } from '../../model/fix.ts';
import type { Value } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { externalDatabase, NO_INIT_ON_OPENSHIFT } from '../common/postgres.ts';
import type { Disuse, Field } from '../toolkit/index.ts';
import { needsSwitch } from '../toolkit/index.ts';
import type { Awx } from './context.ts';
import type { Database } from './secrets.ts';
import { NGINX_FLOORS } from './settings.ts';

/** Fields that steer the operator's own steps, or only a console's form, and show in no object. */
const ACTS_ELSEWHERE =
  /^(?:no_log|auto_upgrade|set_self_labels|garbage_collect_secrets|create_preload_data|kind|api_version|postgres_(?:keep_pvc_after_upgrade|label_selector)|projects_use_existing_claim)$/;

/** Fields that apply only when another has a certain value. The first match counts. */
const SWITCHES: readonly (readonly [RegExp, string, Value])[] = [
  [/^(?:hostname|ingress_.*)$/, 'ingress_type', 'ingress'],
  [/^route_/, 'ingress_type', 'route'],
  [/^loadbalancer_/, 'service_type', 'LoadBalancer'],
  [/^nodeport_port$/, 'service_type', 'NodePort'],
  [/^(?:projects_.*|init_projects_container_image)$/, 'projects_persistence', true],
  [/^postgres_keepalives_/, 'postgres_keepalives', true],
  [/^postgres_init_container_/, 'postgres_data_volume_init', true],
  [/^metrics_utility_/, 'metrics_utility_enabled', true],
  [/^web_replicas$/, 'web_manage_replicas', true],
  [/^(?:task_)?replicas$/, 'task_manage_replicas', true],
];

/** Setting one of these shows that its feature is wanted. The others are often left over from a sample. */
const SHOWS_INTENT =
  /^(?:hostname|ingress_hosts|route_host|nodeport_port|projects_existing_claim|projects_storage_\w+)$/;

function switchedOff(awx: Awx, name: string): Disuse | undefined {
  const [, switchName, wanted] = SWITCHES.find(([pattern]) => pattern.test(name)) ?? [];
  if (!switchName || wanted === undefined) return undefined;
  const field = awx.field(switchName);
  if (String(field.peek).toLowerCase() === String(wanted).toLowerCase()) return undefined;
  const setting = code(`${switchName}: ${wanted}`);
  return {
    ...needsSwitch(awx.run, switchName, wanted),
    // A switch that was set to something else is a choice, and not an oversight.
    fixes: field.written || !SHOWS_INTENT.test(name) ? [] : [fix(`Add ${setting}`, setTo(field.ref, wanted))],
  };
}

function shadowing(awx: Awx, name: string): Field[] {
  const set = (...names: string[]): Field[] => {
    const fields = names.map((other) => awx.field(other));
    return fields.every((field) => field.written && awx.run.isUsed(field)) ? fields : [];
  };
  if (name === 'hostname' || name === 'ingress_tls_secret') return set('ingress_hosts');
  if (name === 'image_pull_secrets') return set('image_pull_secret');
  if (name.startsWith('projects_storage_')) return set('projects_existing_claim');
  return set(`web_${name}`, `task_${name}`);
}

function particular(awx: Awx, database: Database, name: string): Disuse | undefined {
  const { has } = awx;
  const probe = /^(?:web|task)_(?:liveness|readiness)_/.exec(name)?.[0];
  if (probe && has.probes) {
    const period = awx.field(`${probe}period`);
    return { because: `the probe is off until ${period.label} is above 0. Set that too.`, restsOn: [period] };
  }
  if (name in NGINX_FLOORS && has.serverTuning) {
    return { because: `the operator passes it on only above ${NGINX_FLOORS[name as keyof typeof NGINX_FLOORS]}.` };
  }
  if (name === 'ca_trust_bundle') {
    const because = "it is used only when the database Secret's `sslmode` is `verify-ca` or `verify-full`.";
    return { because, restsOn: [database.secret] };
  }
  if (name === 'metrics_utility_image_version') {
    return { because: 'no release reads it. Put the tag in `metrics_utility_image`.' };
  }
  if (name === 'metrics_utility_image_pull_policy') return { because: 'no release reads it. Use `image_pull_policy`.' };
  if (/^metrics_utility_pvc_claim_/.test(name) && has.metricsShipTarget) {
    return { because: 'the operator creates the claim only with `metrics_utility_ship_target: directory`.' };
  }
  if (awx.onOpenShift && /^(?:postgres_(?:data_volume_init|init_)|init_projects_)/.test(name)) {
    return NO_INIT_ON_OPENSHIFT;
  }
  return undefined;
}

const neverRead = ({ run }: Awx): Disuse => ({ because: `operator ${run.release} never reads that part of the spec.` });

/** Why the operator never reads a field that is set. */
export function explainDisuse(awx: Awx, database: Database, name: string): Disuse | undefined {
  if (ACTS_ELSEWHERE.test(name)) return undefined;
  if (/^postgres_(?!keepalives)/.test(name) && !database.managed) {
    return database.managed === undefined ? undefined : externalDatabase(database.secret);
  }
  // A version without its image has a finding of its own.
  if (/^(?:redis_|postgres_|init_container_)?image_version$/.test(name)) return undefined;
  if (name === 'hostname' && awx.field('ingress_type').lower === 'route') {
    const fixes = [fix('Rename it to `route_host`', { op: 'rename', at: awx.field(name).ref, to: 'route_host' })];
    return {
      because: 'a Route takes its host from `route_host`.',
      fixes: awx.field('route_host').written ? [] : fixes,
    };
  }
  const shadowedBy = shadowing(awx, name);
  if (shadowedBy.length) return { shadowedBy };
  if (name.startsWith('postgres_init_container_') && !awx.has.postgresInitContainer) return neverRead(awx);
  return switchedOff(awx, name) ?? particular(awx, database, name) ?? neverRead(awx);
}
