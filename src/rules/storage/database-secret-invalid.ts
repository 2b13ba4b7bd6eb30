import type { Installation } from '../../model/installation.ts';
import { isApplication } from '../../model/installation.ts';
import { TO_FILL_IN } from '../../model/placeholder.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { code, listed } from '../../model/wording.ts';
import { CONNECTION_KEYS } from '../../operators/common/postgres.ts';
import { withDatabase } from '../examples/parts.ts';
import { type Database, databaseOf } from '../facts/database.ts';
import { secretKeyRef } from '../facts/secrets.ts';
import { runs, written } from '../facts/spec.ts';

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];

type Flaw = Pick<Problem, 'message' | 'severity'>;

function hostFlaw(host: string): Flaw | undefined {
  // An IPv6 address has several colons, and a path is a socket.
  if (/^\w+:\/\/|^[^:]+:\d+$/.test(host)) {
    return { message: '`host` takes only a name or an address, with no scheme and no port. Put the port in `port`.' };
  }
  const message = "This host is the application's own pod, where no PostgreSQL runs. Name the server.";
  // A webhook may inject a proxy.
  return host === 'localhost' || host === '127.0.0.1' ? { message, severity: 'warning' } : undefined;
}

function sslModeFlaw(mode: string, installation: Installation, { managed }: Database): Flaw | undefined {
  // These releases never pass the mode on.
  if (runs(installation, 'eda', { before: 'main' }) || runs(installation, 'awx', { before: '0.9.0' })) return undefined;
  if (!SSL_MODES.includes(mode)) {
    return { message: `PostgreSQL's client refuses this \`sslmode\`. Use ${listed(SSL_MODES.map(code), 'or')}.` };
  }
  const mayServeTls = ['postgres_extra_args', 'postgres_image', 'postgres_extra_volumes'].some((field) =>
    written(installation, field),
  );
  if (!managed || mayServeTls || installation.operator !== 'awx' || !/^(?:require|verify)/.test(mode)) return undefined;
  const message = "The operator's PostgreSQL does not serve TLS, which this mode demands. Use `prefer`.";
  return { message, severity: 'warning' };
}

function flawOf(
  key: string,
  value: string,
  { installation, rendering }: Subject,
  database: Database,
): Flaw | undefined {
  const isPasted = installation.operator === 'awx';
  if (isPasted && /["\n]/.test(value)) {
    // Where the release is rendered, the check of its Python reports this.
    const message =
      'The operator pastes this value between quotes in a Python file, which a quote or a line break ends. Remove it.';
    return rendering || value.includes('\\"') ? undefined : { message };
  }
  if (value.endsWith('\n')) {
    const message =
      'This value ends in a line break, which becomes part of it. Encode it with `echo -n`, or write `|-`.';
    return { message, severity: 'warning' };
  }
  if (TO_FILL_IN.test(value)) return undefined;
  if (key === 'host') return hostFlaw(value);
  if (key === 'port') return /^[\d\s,]*$/.test(value) ? undefined : { message: '`port` must be a number.' };
  return key === 'sslmode' && value ? sslModeFlaw(value, installation, database) : undefined;
}

function check(subject: Subject): Problem[] {
  const { installation, rendering } = subject;
  if (!installation.secrets.size || !isApplication(installation)) return [];
  const database = databaseOf(installation);
  const { known } = database.secret;
  if (!known) return [];
  const problems = [...CONNECTION_KEYS, 'sslmode'].flatMap((key): Problem[] => {
    const value = known.keys.get(key)?.value;
    const flaw = value === undefined ? undefined : flawOf(key, value, subject, database);
    const premise = `${installation.resource.kind} ${flaw?.severity ? 'may not' : 'cannot'} connect to its database.`;
    return flaw ? [{ ...flaw, at: secretKeyRef(database.secret, key), message: `${premise} ${flaw.message}` }] : [];
  });
  // A renderer reports the keys that it misses itself.
  const absent = known.complete && !rendering ? CONNECTION_KEYS.filter((key) => !known.keys.has(key)) : [];
  if (!absent.length) return problems;
  const message = `Secret ${code(known.name)} lacks ${listed(absent.map(code))}. The operator fills in nothing, so the reconcile stops. Add what is missing.`;
  return [...problems, { at: { root: known.manifest.node, path: ['metadata', 'name'] }, message }];
}

export const databaseSecretInvalid: Rule = {
  id: 'database-secret-invalid',
  severity: 'error',
  summary: 'The database Secret holds a value with which no connection can be made.',
  explanation:
    'The operator passes these values on unchecked, and the pods then wait for the database for ever. `host` is a bare name or address, `port` a number, and `sslmode` one of the six modes of libpq.',
  bad: [
    withDatabase('db.example.com:5432', 'unmanaged'),
    withDatabase('db.example.com', 'unmanaged\nsslmode: required'),
    withDatabase('awx-postgres-15', 'managed\nsslmode: require'),
  ],
  good: [
    withDatabase('db.example.com', 'unmanaged\nsslmode: require'),
    withDatabase('fd00::5432', 'unmanaged\nsslmode: DB_SSL_MODE'),
  ],
  check,
};
