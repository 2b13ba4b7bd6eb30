import { isApplication } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { withDatabase } from '../examples/parts.ts';
import { type Database, databaseOf, serviceIn } from '../facts/database.ts';
import { manifestsBeside } from '../facts/estate.ts';
import { secretKeyRef, secretValue } from '../facts/secrets.ts';
import { fixSetting, metadataRef, written } from '../facts/spec.ts';

function managedProblems(
  { installation, estate }: Subject,
  { secret, service, major }: Database,
  host: string,
): Problem[] {
  const named = serviceIn(host, installation);
  const port = secretValue(secret, 'port');
  if (named === service) {
    if (!port || port === '5432' || written(installation, 'postgres_extra_args')) return [];
    const at = secretKeyRef(secret, 'port');
    const message = `The operator's PostgreSQL listens on 5432 whatever this says, so nothing answers on ${code(port)}. Write 5432.`;
    return [{ at, message, severity: 'warning' }];
  }
  if (manifestsBeside(estate, installation, 'Service').some(({ name }) => name === named)) return [];
  if (named && /-postgres(?:-1\d)?$/.test(named)) {
    const at = secretKeyRef(secret, 'host');
    const isOwn = named.replace(/-postgres(?:-1\d)?$/, '') === installation.resource.name;
    const message = `Operator ${installation.release.version} runs PostgreSQL ${major} behind the Service ${code(service)}${isOwn ? ', and deletes the Service of an older version' : ''}. Nothing answers at ${code(host)}, so ${installation.resource.kind} cannot reach its database. Change the host.`;
    const spelled =
      at.path[0] === 'stringData' ? fixSetting(`Write ${code(service)}`, at, host.replace(named, service)) : undefined;
    return [
      {
        at,
        message,
        severity: isOwn ? 'error' : 'warning',
        restsOn: [metadataRef(installation, 'name')],
        fixes: spelled,
      },
    ];
  }
  const at = secretKeyRef(secret, 'type');
  const message = `\`type: managed\` makes the operator run and wait for a PostgreSQL of its own, with a volume, which is never used because the host is ${code(host)}. Write \`unmanaged\`.`;
  return [
    {
      at,
      message,
      severity: 'warning',
      fixes: at.path[0] === 'stringData' ? fixSetting('Write `unmanaged`', at, 'unmanaged') : undefined,
    },
  ];
}

export const databaseHostMismatch: Rule = {
  id: 'database-host-mismatch',
  severity: 'error',
  summary: "The database Secret's `host` and `type` disagree.",
  explanation:
    'With `type: managed` the operator runs PostgreSQL behind a Service whose name holds the major version, such as `awx-postgres-15`. A Secret kept in Git must follow that name when an upgrade changes it. With any other type the operator runs no database.',
  link: 'https://github.com/ansible/awx-operator/issues/121',
  bad: [
    withDatabase('awx-postgres-13', 'managed'),
    withDatabase('db.example.com', 'managed'),
    withDatabase('awx-postgres-15', 'Managed'),
  ],
  good: [
    withDatabase('awx-postgres-15', 'managed'),
    withDatabase('awx-postgres-13.awx.svc', 'managed', '2.12.2'),
    withDatabase('db.example.com', 'unmanaged'),
  ],
  check(subject) {
    const { installation, estate } = subject;
    if (!installation.secrets.size || !isApplication(installation)) return [];
    const database = databaseOf(installation);
    const host = secretValue(database.secret, 'host')?.trim();
    if (!host || database.managed === undefined) return [];
    if (database.managed) return managedProblems(subject, database, host);
    const isSupplied = manifestsBeside(estate, installation, 'Service').some(({ name }) => name === database.service);
    if (serviceIn(host, installation) !== database.service || isSupplied) return [];
    const message = `${code(host)} is the name of the operator's own PostgreSQL, which it runs only when this Secret has \`type: managed\`. Nothing will answer there. Set the type.`;
    return [{ at: secretKeyRef(database.secret, 'host'), message, severity: 'warning' }];
  },
};
