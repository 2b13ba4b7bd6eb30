import { block, type Draft } from '../toolkit/index.ts';
import type { Awx } from './context.ts';

/** The ServiceAccount of the AWX pods, and its right to run jobs as pods. */
export function renderAccess(awx: Awx): void {
  const { run, name } = awx;
  const group = 'rbac.authorization.k8s.io';
  const metadata = awx.has.labelledRoles ? awx.metadata(name) : { name, namespace: run.namespace };
  const rule = (resource: string, ...verbs: string[]): Draft => ({ apiGroups: [''], resources: [resource], verbs });
  run.emit({
    apiVersion: 'v1',
    kind: 'ServiceAccount',
    metadata: { ...awx.metadata(name), annotations: block(awx.field('service_account_annotations'), 'map') },
  });
  run.emit({
    apiVersion: `${group}/v1`,
    kind: 'Role',
    metadata,
    rules: [
      rule('pods', 'get', 'list', 'watch', 'create', 'update', 'patch', 'delete'),
      rule('pods/log', 'get'),
      rule('pods/attach', 'create'),
      rule('secrets', 'get', 'create', 'delete'),
    ],
  });
  run.emit({
    apiVersion: `${group}/v1`,
    kind: 'RoleBinding',
    metadata,
    subjects: [{ kind: 'ServiceAccount', name }],
    roleRef: { apiGroup: group, kind: 'Role', name },
  });
}
