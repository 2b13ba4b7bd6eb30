import type { Installation } from '../../model/installation.ts';
import { isApplication } from '../../model/installation.ts';
import type { Rule } from '../../model/rule.ts';
import { listAt, valueAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { resourceFile } from '../examples/parts.ts';
import { manifestsBeside } from '../facts/estate.ts';
import { firstWritten, runs, written, writtenWord } from '../facts/spec.ts';
import { nameOf, otherApplications } from './others.ts';

function nodePortOf(installation: Installation): number | undefined {
  if (writtenWord(installation, 'service_type') !== 'nodeport' || runs(installation, 'awx', { before: '0.19.0' }))
    return undefined;
  const port =
    written(installation, 'nodeport_port') ?? (runs(installation, 'awx', { before: '1.2.0' }) ? 30080 : undefined);
  return typeof port === 'number' ? port : undefined;
}

const NODE_PORT = 'service_type: NodePort\nnodeport_port: 30080';

export const nodePortTaken: Rule = {
  id: 'node-port-taken',
  severity: 'error',
  summary: 'Two Services that are deployed together ask for the same node port.',
  explanation:
    'A node port belongs to one Service in the whole cluster, so the API server refuses the second. AWX operators before 1.2.0 ask for 30080 unless told otherwise.',
  link: 'https://github.com/ansible/awx-operator/issues/814',
  bad: [{ spec: NODE_PORT, files: resourceFile('AWX', 'second', NODE_PORT) }],
  good: [{ spec: NODE_PORT, files: resourceFile('AWX', 'second', 'service_type: NodePort\nnodeport_port: 30081') }],
  check(subject) {
    const { installation, estate } = subject;
    const port = isApplication(installation) ? nodePortOf(installation) : undefined;
    if (port === undefined) return [];
    const ownName = `${installation.resource.name}-${installation.operator === 'awx' ? 'service' : 'ui'}`;
    const service = manifestsBeside(estate, installation, 'Service').find(
      ({ name, node }) =>
        name !== ownName && listAt(node.value, ['spec', 'ports']).some((each) => valueAt(each, ['nodePort']) === port),
    );
    const other = otherApplications(subject).find((each) => nodePortOf(each) === port);
    const holder = service ? `Service ${code(service.name)}` : other && nameOf(other);
    if (!holder) return [];
    const message = `${holder} asks for node port ${port} too, and the API server refuses whichever Service comes second. Choose a free port.`;
    return [{ at: firstWritten(installation, ['nodeport_port'], ['service_type']), message }];
  },
};
