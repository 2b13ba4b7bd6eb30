import { block, type Draft, type DraftMap, type Run } from '../toolkit/index.ts';

const RBAC = 'rbac.authorization.k8s.io';

/** The ServiceAccount that is named after the resource, and the Role that is bound to it. */
export function renderServiceAccount(run: Run, metadata: DraftMap, roleMetadata: DraftMap, rules: Draft): void {
  const { name } = run;
  const annotations = block(run.field('service_account_annotations'), 'map');
  run.emit({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { ...metadata, annotations } });
  run.emit({ apiVersion: `${RBAC}/v1`, kind: 'Role', metadata: roleMetadata, rules });
  run.emit({
    apiVersion: `${RBAC}/v1`,
    kind: 'RoleBinding',
    metadata: roleMetadata,
    subjects: [{ kind: 'ServiceAccount', name }],
    roleRef: { apiGroup: RBAC, kind: 'Role', name },
  });
}
