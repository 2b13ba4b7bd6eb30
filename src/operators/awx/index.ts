import type { Cluster } from '../../model/cluster.ts';
import type { Installation } from '../../model/installation.ts';
import type { Admission, Rendering } from '../../model/rendering.ts';
import { holdsBrokenSyntax, Run, reportUnusedFields, SharedParts } from '../toolkit/index.ts';
import { renderAccess } from './access.ts';
import { Awx } from './context.ts';
import { renderDeployments } from './deployments.ts';
import { renderIngress } from './ingress.ts';
import { renderMetrics } from './metrics.ts';
import { renderMigration } from './migration.ts';
import { renderPostgres } from './postgres.ts';
import { ROLE } from './role.ts';
import { renderReceptorSecrets, resolveSecrets } from './secrets.ts';
import { renderService } from './service.ts';
import { renderConfigMap, renderCredentials } from './settings.ts';
import { renderProjectsClaim, Storage } from './storage.ts';
import { renderTerminationScripts } from './termination.ts';
import { explainDisuse } from './unused.ts';

function checkDeploymentType(run: Run): void {
  const type = run.field('deployment_type');
  const group = run.field('api_version');
  if (type.text === 'awx' || type.unknown || group.defined) return;
  const message = `Operator ${run.release} builds the resource's API group from ${type.label}, then fails to find the resource under it, and the rollout stops. Remove this field, or set ${group.label} to \`awx.ansible.com/v1beta1\`.`;
  run.report('missing-companion', type, message, { restsOn: [group] });
}

const ALWAYS_READ = /^(?:kind|api_version|postgres_label_selector)$/;
const ALWAYS_NAMED =
  /^(?:hostname|ca_trust_bundle|init_projects_container_image)$|^(?:ingress|route|loadbalancer|projects)_/;

/**
 * Ansible expands every field that a template names, even in a branch that it then skips. Since Ansible 2.15 an
 * undefined name fails only where the value is printed.
 */
function noteExpandedFields({ run, has }: Awx): void {
  for (const [name, field] of run.writtenFields()) {
    const isExpanded = ALWAYS_NAMED.test(name) && (!has.laterAnsible || holdsBrokenSyntax(run.admission.spec[name]));
    if (isExpanded || ALWAYS_READ.test(name)) run.noteUse(field.ref);
  }
}

/** Follows the operator's steps for a new installation, in its order. */
export function renderAwx(installation: Installation, admission: Admission, cluster: Cluster): Rendering {
  const run = new Run(installation, admission, cluster, ROLE);
  const awx = new Awx(run);
  const secrets = resolveSecrets(awx);
  const { database } = secrets;
  const storage = new Storage(awx, secrets);
  const shared = new SharedParts(run);
  if (database.managed) renderPostgres(awx, database, shared);
  renderReceptorSecrets(awx);
  renderConfigMap(awx);
  renderTerminationScripts(awx);
  renderCredentials(awx, secrets);
  renderAccess(awx);
  renderProjectsClaim(awx);
  renderService(awx);
  renderIngress(awx);
  const hasWebPod = renderDeployments(awx, storage, shared);
  if (awx.has.migrationJob && hasWebPod) renderMigration(awx, storage, shared);
  if (awx.has.metricsUtility) renderMetrics(awx, storage);
  // These go into the command that creates the first user.
  for (const name of ['admin_user', 'admin_email']) run.noteUse(run.field(name).ref);
  checkDeploymentType(run);
  reportUnusedFields(run, (name) => explainDisuse(awx, database, name));
  noteExpandedFields(awx);
  return run.finish();
}
