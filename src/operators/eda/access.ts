import { renderServiceAccount } from '../common/access.ts';
import type { Eda } from './context.ts';

const verbs = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];

const RULES = [
  { apiGroups: [''], resources: ['pods', 'pods/log', 'jobs', 'secrets', 'services'], verbs },
  { apiGroups: ['batch', 'extensions'], resources: ['jobs'], verbs },
  { apiGroups: ['networking.k8s.io'], resources: ['ingresses'], verbs },
];

/** The account under which EDA starts rulebook activations. It is made before `additional_labels` is read. */
export function renderAccess(eda: Eda): void {
  const metadata = eda.metadata('', eda.ownLabels);
  renderServiceAccount(eda.run, metadata, metadata, RULES);
}
