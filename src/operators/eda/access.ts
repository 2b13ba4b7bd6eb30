import { block } from '../toolkit/index.ts';
import type { Instance } from './instance.ts';

const RBAC = 'rbac.authorization.k8s.io';
const verbs = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];

/** The account under which EDA starts rulebook activations. It is made before `additional_labels` is read. */
export function emitAccess(eda: Instance): void {
  const { run } = eda;
  const metadata = eda.metadata('', eda.ownLabels);
  const annotations = block(run.field('service_account_annotations'), 'map');
  run.emit({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { ...metadata, annotations } });
  run.emit({
    apiVersion: `${RBAC}/v1`,
    kind: 'Role',
    metadata,
    rules: [
      { apiGroups: [''], resources: ['pods', 'pods/log', 'jobs', 'secrets', 'services'], verbs },
      { apiGroups: ['batch', 'extensions'], resources: ['jobs'], verbs },
      { apiGroups: ['networking.k8s.io'], resources: ['ingresses'], verbs },
    ],
  });
  run.emit({
    apiVersion: `${RBAC}/v1`,
    kind: 'RoleBinding',
    metadata,
    subjects: [{ kind: 'ServiceAccount', name: run.name }],
    roleRef: { apiGroup: RBAC, kind: 'Role', name: run.name },
  });
}
