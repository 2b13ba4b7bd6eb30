import type { Installation } from '../../model/installation.ts';
import { isApplication } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import type { Ref } from '../../model/ref.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { isList, listAt, type Path, valueAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { databaseOf } from '../facts/database.ts';
import { installationsBeside, manifestsBeside } from '../facts/estate.ts';
import { EDA_URL, fluxRelease, resourceFile, withDatabase } from '../facts/examples.ts';
import { secretValue } from '../facts/secrets.ts';
import { firstWritten, metadataRef, runs, specRef, written, writtenText } from '../facts/spec.ts';

const nameOf = ({ resource }: Installation): string => `${resource.kind} ${code(resource.name)}`;
const isSameResource = ({ resource: a }: Installation, { resource: b }: Installation): boolean =>
  a.kind === b.kind && a.name === b.name && a.namespace === b.namespace;

function otherApplications({ installation, estate }: Subject): Installation[] {
  if (!isApplication(installation)) return [];
  return installationsBeside(estate, installation).filter(
    (other) => isApplication(other) && !isSameResource(other, installation),
  );
}

function nodePortOf(installation: Installation): number | undefined {
  if (
    writtenText(installation, 'service_type')?.toLowerCase() !== 'nodeport' ||
    runs(installation, 'awx', { before: '0.19.0' })
  )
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

/** Each address at which an installation is published, and the field that sets it. */
function addressesOf(installation: Installation): Map<string, Ref> {
  const type = writtenText(installation, 'ingress_type')?.toLowerCase();
  const hosts = written(installation, 'ingress_hosts');
  const forIngress: Path[] =
    isList(hosts) && hosts.length ? hosts.map((_, index) => ['ingress_hosts', index, 'hostname']) : [['hostname']];
  const fields = type === 'route' ? [['route_host']] : type === 'ingress' ? forIngress : [];
  const path = writtenText(installation, 'ingress_path') ?? '/';
  return new Map(
    fields.flatMap((field) => {
      const host = writtenText(installation, ...field);
      return host ? [[host + path, specRef(installation, ...field)]] : [];
    }),
  );
}

function databaseAddress(installation: Installation): string | undefined {
  const { secret } = databaseOf(installation);
  const [host, port, name] = ['host', 'port', 'database'].map((key) => secretValue(secret, key));
  return host && name
    ? `${host.includes('.') ? '' : installation.resource.namespace} ${host} ${port} ${name}`
    : undefined;
}

function clashesWith(installation: Installation, other: Installation): Problem[] {
  const theirs = addressesOf(other);
  const problems: Problem[] = [...addressesOf(installation)]
    .filter(([address]) => theirs.has(address))
    .map(([address, at]) => ({
      at,
      message: `${nameOf(other)} is published at ${code(address)} too, and only one of the two will answer. Give each its own host name.`,
    }));
  const database = databaseAddress(installation);
  if (database && database === databaseAddress(other)) {
    const message = `${nameOf(other)} uses the same database, and each would migrate and rewrite the other's tables. Give each a database of its own.`;
    problems.push({ at: databaseOf(installation).secret.field, message });
  }
  if (
    installation.resource.name === other.resource.name &&
    installation.resource.namespace === other.resource.namespace
  ) {
    const message = `${nameOf(other)} has the same name in this namespace. Both operators name their Secrets, database and service account after the resource, so each takes over the other's. Rename the newer one.`;
    problems.push({ at: metadataRef(installation, 'name'), message });
  }
  return problems;
}

const PUBLISHED = 'ingress_type: ingress\nhostname: awx.example.com';
const SHARED = withDatabase('db.example.com', 'unmanaged');

export const installationsClash: Rule = {
  id: 'installations-clash',
  severity: 'warning',
  summary: 'Two installations that are deployed together share a host name, a database or a name.',
  explanation:
    'This is usually a copy that was not fully edited. Overlays are not compared with each other, as they may go to different clusters.',
  bad: [
    { spec: PUBLISHED, files: resourceFile('AWX', 'second', PUBLISHED) },
    { ...SHARED, files: { ...SHARED.files, ...resourceFile('AWX', 'second', SHARED.spec ?? '') } },
    { kind: 'EDA', spec: EDA_URL, files: { 'other.yaml': Object.values(resourceFile('AWX', 'eda', '')).join() } },
  ],
  good: [
    { spec: PUBLISHED, files: resourceFile('AWX', 'second', 'ingress_type: ingress\nhostname: second.example.com') },
  ],
  check: (subject) => otherApplications(subject).flatMap((other) => clashesWith(subject.installation, other)),
};

const withChart = (name: string): Record<string, string> => ({
  'kustomization.yaml': `namespace: awx\nresources: [release.yaml, ${name}.yaml]\n`,
  ...fluxRelease('3.2.1'),
  ...resourceFile('AWX', name, ''),
});

export const appliedTwice: Rule = {
  id: 'applied-twice',
  severity: 'warning',
  summary: 'Two things that are deployed together create the same resource.',
  explanation:
    'Typically the chart creates an AWX named `awx`, and so does a manifest. The install then conflicts, or the settings of one are lost. Set `AWX.enabled: false`, or move the spec into the values.',
  link: 'https://github.com/ansible/awx-operator/issues/1244',
  bad: [{ files: withChart('awx') }],
  good: [{ files: withChart('second') }],
  check({ installation, estate }) {
    const fileOf = ({ resource }: Installation): string => resource.node.origin.source.file;
    const twin = installationsBeside(estate, installation).find(
      (other) => isSameResource(other, installation) && fileOf(other) !== fileOf(installation),
    );
    // One finding is enough, and the manifest's line is the easier one to read.
    if (!twin || installation.resource.node.origin.start > twin.resource.node.origin.start) return [];
    const message = `${code(fileOf(twin))} creates ${nameOf(twin)} too. Two owners of one resource conflict, or overwrite each other's settings. Keep one; for the chart, set \`AWX.enabled: false\`.`;
    return [{ at: metadataRef(installation, 'name'), message }];
  },
};
