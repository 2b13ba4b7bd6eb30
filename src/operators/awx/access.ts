import { renderServiceAccount } from '../common/access.ts';
import type { Draft } from '../toolkit/index.ts';
import type { Awx } from './context.ts';

const rule = (resource: string, ...verbs: string[]): Draft => ({ apiGroups: [''], resources: [resource], verbs });

/** The account of the AWX pods, which may run jobs as pods. */
export function renderAccess(awx: Awx): void {
  const metadata = awx.metadata(awx.name);
  renderServiceAccount(awx.run, metadata, awx.has.labelledRoles ? metadata : { ...metadata, labels: undefined }, [
    rule('pods', 'get', 'list', 'watch', 'create', 'update', 'patch', 'delete'),
    rule('pods/log', 'get'),
    rule('pods/attach', 'create'),
    rule('secrets', 'get', 'create', 'delete'),
  ]);
}
