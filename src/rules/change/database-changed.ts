import { isIpAddress } from '../../kubernetes/names.ts';
import type { Installation } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { EXTERNAL_DATABASE, withDatabase } from '../examples/parts.ts';
import { type Database, databaseOf, serviceIn } from '../facts/database.ts';
import { secretKeyRef, secretValue } from '../facts/secrets.ts';
import { written } from '../facts/spec.ts';
import { mayBeAdopted, predecessorOf } from './predecessor.ts';

const KEEP = 'Keep the database, or copy the data across first and waive this rule for the change.';

function changedKey(
  old: Database,
  current: Database,
  keys: readonly string[],
  installation: Installation,
): string | undefined {
  return keys.find((key) => {
    const [was, is] = [old, current].map(({ secret }) => {
      const value = secretValue(secret, key)?.trim();
      return key === 'host' && value
        ? (serviceIn(value, installation) ?? value.toLowerCase().replace(/\.svc(?:\..*)?$|\.$/, ''))
        : value;
    });
    return was !== undefined && is !== undefined && was !== is;
  });
}

function databaseProblems(old: Database, current: Database, installation: Installation): Problem[] {
  const { secret } = current;
  const isRenamed = old.secret.name !== secret.name;
  const blame = (key: string): Problem['at'] => (isRenamed ? secret.field : secretKeyRef(secret, key));
  // An external host that was marked as managed by mistake was the database all along.
  const keepsHost =
    secretValue(secret, 'host') !== undefined && secretValue(secret, 'host') === secretValue(old.secret, 'host');
  if (old.managed !== undefined && current.managed !== undefined && old.managed !== current.managed && !keepsHost) {
    const target = current.managed
      ? "an external database to a new, empty one of the operator's"
      : "the operator's database to an external one";
    const message = `This switches from ${target}. Nothing copies the data. ${KEEP}`;
    // A Secret that only leaves the repository may stay in the cluster.
    const mayBeSame = (secret.generated && !old.secret.isNamed) || mayBeAdopted(old.secret, secret);
    return [{ at: blame('type'), message, severity: mayBeSame ? 'warning' : 'error' }];
  }
  const key = changedKey(old, current, current.managed ? ['database', 'username'] : ['host', 'database'], installation);
  if (key) {
    const outcome = current.managed
      ? 'PostgreSQL creates its database and user only on an empty volume, so this one will not exist.'
      : 'Nothing copies the data there.';
    // A name may stand for the very address that it replaces.
    const [was, is] = [old, current].map((each) => isIpAddress(secretValue(each.secret, key) ?? ''));
    return [
      {
        at: blame(key),
        severity: was === is ? 'error' : 'warning',
        message: `This changes the database's \`${key}\`. ${outcome} ${KEEP}`,
        restsOn: [secretKeyRef(secret, key)],
      },
    ];
  }
  if (current.managed && changedKey(old, current, ['password'], installation)) {
    const message =
      'The operator does not change the password inside a running PostgreSQL, so the application restarts with the new one and is locked out. Change it there with `ALTER ROLE` as this merges, and waive this rule for the change.';
    return [{ at: secretKeyRef(secret, 'password'), message }];
  }
  if (!isRenamed || keepsHost) return [];
  const message = `The database settings move from Secret ${code(old.secret.name)} to ${code(secret.name)}, and the repository does not show that both describe the same database. Nothing copies the data if they do not.`;
  return [{ at: secret.field, message, severity: 'warning' }];
}

export const databaseChanged: Rule = {
  id: 'database-changed',
  severity: 'error',
  summary: 'The change points an installation at another database.',
  explanation:
    "The operator copies no data when the host or the database's name changes, or when the database switches between managed and external. The application starts empty, or not at all. A new password for a managed database locks it out. AWX can import an old database into a managed one through `old_postgres_configuration_secret`, and a change that sets it is not reported.",
  bad: [
    { ...EXTERNAL_DATABASE, before: { spec: '' } },
    { ...withDatabase('new.example.com', 'unmanaged'), before: EXTERNAL_DATABASE },
  ],
  good: [
    { ...withDatabase('awx-postgres-15', 'managed'), before: withDatabase('awx-postgres-13', 'managed', '2.12.2') },
    { ...EXTERNAL_DATABASE, before: withDatabase('db.example.com', 'managed') },
  ],
  check(subject) {
    const { installation } = subject;
    const before = predecessorOf(subject)?.installation;
    const imports = (each: Installation): unknown => written(each, 'old_postgres_configuration_secret');
    if (!before || (imports(installation) && !imports(before))) return [];
    return databaseProblems(databaseOf(before), databaseOf(installation), installation);
  },
};
