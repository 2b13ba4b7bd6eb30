import type { Installation } from '../../model/installation.ts';
import type { Ref } from '../../model/node.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { EDA_URL, secretFile } from '../facts/examples.ts';
import { secretFor } from '../facts/secrets.ts';
import { isApplication, runs, writtenText } from '../facts/spec.ts';
import { backupsOf } from './backups.ts';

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

function judge(
  key: { value?: string; at: Ref } | undefined,
  quoting: Quoting,
  purpose: string,
  failure: string,
): Problem[] {
  if (key?.value === undefined) return [];
  const breaks = quoting.breaks(key.value);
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

function check({ installation, estate }: Subject): Problem[] {
  if (!isApplication(installation) || !installation.secrets.size) return [];
  const quoting = adminQuoting(installation);
  const admin = secretFor(installation, 'admin').known?.keys.get('password');
  const registry = installation.secrets
    .get(writtenText(installation, 'ee_pull_credentials_secret') ?? '')
    ?.keys.get('password');
  const database = backupsOf(estate, installation).length
    ? secretFor(installation, 'database').known?.keys.get('password')
    : undefined;
  return [
    ...(quoting ? judge(admin, quoting, 'sets up the admin user', 'nobody can log in') : []),
    ...judge(registry, IN_NESTED_QUOTES, 'registers the execution environments', 'the reconcile fails'),
    ...judge(database, IN_NESTED_QUOTES, 'dumps the database', 'the backup fails'),
  ];
}

const edaLogin = (password: string): Rule['bad'][number] => ({
  kind: 'EDA',
  spec: `${EDA_URL}\nadmin_password_secret: login`,
  files: secretFile('login', `password: ${password}`),
});

export const passwordBreaksShell: Rule = {
  id: 'password-breaks-shell',
  severity: 'error',
  summary: 'A password has characters that break the command into which the operator pastes it.',
  explanation:
    "The EDA operator puts the admin password into a shell command with no quotes at all. The AWX operator puts the admin and registry passwords between single quotes, and both do so with the database's password for a backup. Nothing is escaped.",
  bad: [edaLogin('made&up'), { spec: 'admin_password_secret: login', files: secretFile('login', `password: made'up`) }],
  good: [
    edaLogin('made-up'),
    { spec: 'admin_password_secret: login', files: secretFile('login', 'password: made&up') },
  ],
  check,
};
