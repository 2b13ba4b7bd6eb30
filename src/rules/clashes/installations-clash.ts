import type { Installation } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import type { Ref } from '../../model/ref.ts';
import type { Rule } from '../../model/rule.ts';
import { isList, type Path } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { EDA_URL, EXTERNAL_DATABASE, resourceFile } from '../examples/parts.ts';
import { resourceText } from '../examples/repository.ts';
import { databaseOf } from '../facts/database.ts';
import { secretValue } from '../facts/secrets.ts';
import { metadataRef, specRef, written, writtenText, writtenWord } from '../facts/spec.ts';
import { nameOf, otherApplications } from './others.ts';

/** Each address at which an installation is published, and the field that sets it. */
function addressesOf(installation: Installation): Map<string, Ref> {
  const type = writtenWord(installation, 'ingress_type');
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

export const installationsClash: Rule = {
  id: 'installations-clash',
  severity: 'warning',
  summary: 'Two installations that are deployed together share a host name, a database or a name.',
  explanation:
    'This is usually a copy that was not fully edited. Overlays are not compared with each other, as they may go to different clusters.',
  bad: [
    { spec: PUBLISHED, files: resourceFile('AWX', 'second', PUBLISHED) },
    {
      ...EXTERNAL_DATABASE,
      files: { ...EXTERNAL_DATABASE.files, ...resourceFile('AWX', 'second', EXTERNAL_DATABASE.spec ?? '') },
    },
    { kind: 'EDA', spec: EDA_URL, files: { 'other.yaml': resourceText('AWX', 'eda', '') } },
  ],
  good: [
    { spec: PUBLISHED, files: resourceFile('AWX', 'second', 'ingress_type: ingress\nhostname: second.example.com') },
  ],
  check: (subject) => otherApplications(subject).flatMap((other) => clashesWith(subject.installation, other)),
};
