import type { Installation, SecretKey } from '../../model/installation.ts';
import { isApplication } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import type { Example, Rule, Subject } from '../../model/rule.ts';
import { EDA_URL, secretFile, withAdminPassword } from '../examples/parts.ts';
import { backedUp } from '../facts/backups.ts';
import { migratesPostgres } from '../facts/database.ts';
import { type SecretRole, secretFor } from '../facts/secrets.ts';
import { runs, writtenText } from '../facts/spec.ts';

/** How a command line surrounds a value: what ends the command, and what only alters the value. */
interface Quoting {
  readonly breaks: (value: string) => boolean;
  readonly alters: RegExp;
  readonly avoid: string;
}

const isUnpaired = (value: string, quote: string): boolean => value.split(quote).length % 2 === 0;

const UNQUOTED: Quoting = {
  breaks: (value) => /[\s&;|<>()]/.test(value) || ['"', "'", '`'].some((quote) => isUnpaired(value, quote)),
  alters: /["'`\\]|\$[\w{@*#?$!-]|^~/,
  avoid: 'white space, quotes or other characters that a shell reads',
};

const IN_QUOTES: Quoting = { breaks: (value) => isUnpaired(value, "'"), alters: /'/, avoid: 'single quotes' };

const IN_NESTED_QUOTES: Quoting = {
  breaks: (value) => isUnpaired(value, "'") || isUnpaired(value, '"'),
  alters: /["']|\\\\/,
  avoid: 'quotes or backslashes',
};

function judge(key: SecretKey | undefined, quoting: Quoting, purpose: string, failure: string): Problem[] {
  if (key?.value === undefined) return [];
  const breaks = quoting.breaks(key.value);
  if (!breaks && key.value.endsWith('\n')) {
    const message = `This password ends in a line break, which the command that ${purpose} takes as part of it. Encode it with \`echo -n\`, or write \`|-\`.`;
    return [{ at: key.at, message, severity: 'warning' }];
  }
  if (!breaks && !quoting.alters.test(key.value)) return [];
  // The message lists all risky characters, as naming the one at fault would give away part of the password.
  const outcome = breaks ? `It breaks that command, so ${failure}.` : 'The command receives a different password.';
  const message = `The operator pastes this password, unescaped, into the command that ${purpose}. ${outcome} Use one without ${quoting.avoid}.`;
  return [{ at: key.at, message, severity: breaks ? 'error' : 'warning' }];
}

function adminQuoting(installation: Installation): Quoting | undefined {
  if (installation.operator === 'eda') return UNQUOTED;
  if (runs(installation, 'awx', { since: '0.10.0', before: '0.20.1' })) return IN_NESTED_QUOTES;
  return runs(installation, 'awx', { since: '1.1.4' }) ? IN_QUOTES : undefined;
}

const passwordOf = (installation: Installation, role: SecretRole): SecretKey | undefined =>
  secretFor(installation, role).known?.keys.get('password');

const passwordIn = (installation: Installation, field: string): SecretKey | undefined =>
  installation.secrets.get(writtenText(installation, field) ?? '')?.keys.get('password');

const quotedSince = (installation: Installation, release: string): Quoting =>
  runs(installation, 'awx', { before: release }) ? UNQUOTED : IN_NESTED_QUOTES;

/** A line break, or in AWX a double quote, already breaks the connection, which has its own finding. */
function databasePassword(installation: Installation): SecretKey | undefined {
  const password = passwordOf(installation, 'database');
  return (installation.operator === 'awx' ? /["\n]/ : /\n$/).test(password?.value ?? '') ? undefined : password;
}

function installerProblems({ installation, before }: Subject): Problem[] {
  if (!isApplication(installation)) return [];
  const quoting = adminQuoting(installation);
  const registry = passwordIn(installation, 'ee_pull_credentials_secret');
  const imported = runs(installation, 'awx', { before: '2.5.2' })
    ? passwordIn(installation, 'old_postgres_configuration_secret')
    : undefined;
  const upgraded =
    before && runs(installation, 'awx', { before: '2.5.3' }) && migratesPostgres(before.installation, installation)
      ? databasePassword(installation)
      : undefined;
  return [
    ...(quoting
      ? judge(passwordOf(installation, 'admin'), quoting, 'sets up the admin user', 'nobody can log in')
      : []),
    ...judge(registry, IN_NESTED_QUOTES, 'registers the execution environments', 'the reconcile fails'),
    ...judge(imported, quotedSince(installation, '0.19.0'), 'imports the old database', 'nothing is imported'),
    ...judge(upgraded, quotedSince(installation, '1.1.4'), 'upgrades PostgreSQL', 'AWX stays scaled down'),
  ];
}

function check(subject: Subject): Problem[] {
  if (isApplication(subject.installation) && !subject.installation.secrets.size) return [];
  const dumps = backedUp(subject).flatMap((application) =>
    judge(databasePassword(application), quotedSince(application, '0.19.0'), 'dumps the database', 'the backup fails'),
  );
  return [...installerProblems(subject), ...dumps];
}

const edaLogin = (password: string): Example => ({
  kind: 'EDA',
  spec: `${EDA_URL}\nadmin_password_secret: login`,
  files: secretFile('login', `password: ${password}`),
});

export const passwordBreaksShell: Rule = {
  id: 'password-breaks-shell',
  severity: 'error',
  summary: 'A password has characters that break the command into which the operator pastes it.',
  explanation:
    "The EDA operator puts the admin password into a shell command with no quotes at all. The AWX operator puts the admin and registry passwords between single quotes, and both do so with the database's password for a backup. AWX operators before 2.5.3 also paste it to upgrade PostgreSQL or to import a database, the earliest with no quotes. Nothing is escaped.",
  bad: [edaLogin('made&up'), withAdminPassword(`made'up`)],
  good: [edaLogin('made-up'), withAdminPassword('made&up')],
  check,
};
