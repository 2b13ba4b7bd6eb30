import type { Installation } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import type { Example, Rule } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { NIGHTLY_BACKUP, withDatabase } from '../examples/parts.ts';
import { backedUp } from '../facts/backups.ts';
import { databaseOf } from '../facts/database.ts';
import { secretKeyRef, secretValue } from '../facts/secrets.ts';

function qualifiedHostProblems(application: Installation): Problem[] {
  const { secret, managed, service } = databaseOf(application);
  const host = secretValue(secret, 'host');
  if (!managed || !host?.startsWith(`${service}.`)) return [];
  const message = `For a managed database, a backup adds the namespace and \`.svc\` to this host, so it finds no server and fails. Write only ${code(service)}.`;
  return [{ at: secretKeyRef(secret, 'host'), message }];
}

const backedUpAt = (host: string): Example => {
  const example = withDatabase(host, 'managed');
  return { ...example, files: { ...example.files, ...NIGHTLY_BACKUP } };
};

export const backupMissesDatabase: Rule = {
  id: 'backup-misses-database',
  severity: 'error',
  summary: "A backup cannot find a managed database whose `host` is more than the Service's name.",
  explanation:
    'The application accepts a full name such as `awx-postgres-15.awx.svc`, so the mistake shows only when the first backup fails. It is reported where the repository has a backup of the installation.',
  bad: [backedUpAt('awx-postgres-15.awx.svc')],
  good: [backedUpAt('awx-postgres-15')],
  check: (subject) => backedUp(subject).flatMap(qualifiedHostProblems),
};
