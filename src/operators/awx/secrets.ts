import { UNKNOWN } from '../../model/placeholder.ts';
import { CONNECTION_KEYS } from '../common/postgres.ts';
import { type DraftMap, type Field, SecretReader } from '../toolkit/index.ts';
import type { Awx } from './context.ts';

export type Database = Readonly<Record<'host' | 'port' | 'database' | 'username' | 'password', Field>> & {
  readonly secret: Field;
  readonly sslmode: Field;
  readonly sessionAttributes: Field | undefined;
  /** Whether the operator runs PostgreSQL itself. Undefined where the repository does not show it. */
  readonly managed: boolean | undefined;
  /** The Secret of a database to migrate from. */
  readonly oldSecret: Field | undefined;
};

/** What the operator learns from Secrets before it renders anything else. Most members are a Secret's name. */
export interface Secrets {
  readonly secretKey: Field;
  readonly caBundle: Field | undefined;
  readonly ldapCa: Field | undefined;
  readonly ldapPassword: Field | undefined;
  readonly broadcastSecret: Field;
  readonly database: Database;
}

export function postgresName(awx: Awx): string {
  return awx.has.postgres15 ? 'postgres-15' : 'postgres-13';
}

function emitSecret(awx: Awx, name: string, stringData: DraftMap, type?: string): void {
  awx.run.emit({ apiVersion: 'v1', kind: 'Secret', metadata: awx.metadata(name), type, stringData });
}

/** The Secret that a field names, or else one in the repository under the name that the operator looks for. */
function given(awx: Awx, field: string, suffix: string): SecretReader | undefined {
  const name = awx.field(field);
  const secret = new SecretReader(name.truthy ? name : awx.run.constant(`${awx.name}-${suffix}`));
  return name.truthy || secret.inRepository ? secret : undefined;
}

/** A Secret with one key, which the operator generates unless it is given. */
function givenOrGenerated(awx: Awx, field: string, suffix: string, key: string): SecretReader {
  const secret = given(awx, field, suffix);
  if (!secret) emitSecret(awx, `${awx.name}-${suffix}`, { [key]: UNKNOWN });
  return secret ?? new SecretReader(awx.run.constant(`${awx.name}-${suffix}`));
}

/** The name of a Secret that holds a certificate, unless the operator would find none in it. */
function certificate(awx: Awx, field: string, key: string): Field | undefined {
  const name = awx.field(field);
  const found = name.truthy && new SecretReader(name).expect(key, 'and carries on without trusting the certificate');
  return found ? name : undefined;
}

function generatedDatabase(awx: Awx, oldSecret: Field | undefined): Database {
  const { run } = awx;
  const name = `${awx.name}-postgres-configuration`;
  const host = `${awx.name}-${postgresName(awx)}`;
  const owner = oldSecret ? UNKNOWN : awx.field('deployment_type').text;
  emitSecret(awx, name, { password: UNKNOWN, username: owner, database: owner, port: '5432', host, type: 'managed' });
  return {
    secret: run.constant(name),
    host: run.constant(host),
    port: run.constant('5432'),
    database: run.constant(owner),
    username: run.constant(owner),
    password: run.constant(UNKNOWN),
    sslmode: run.constant('prefer'),
    sessionAttributes: undefined,
    managed: true,
    oldSecret,
  };
}

function database(awx: Awx): Database {
  const old = given(awx, 'old_postgres_configuration_secret', 'old-postgres-configuration');
  old?.require(...CONNECTION_KEYS);
  const secret = given(awx, 'postgres_configuration_secret', 'postgres-configuration');
  if (!secret) return generatedDatabase(awx, old?.name);
  const managed = secret.isManaged();
  const sslmode = secret.optional('sslmode').or(secret.lacks('sslmode') ? 'prefer' : UNKNOWN);
  const sessionAttributes = awx.has.sessionAttributes ? secret.optional('target_session_attrs') : undefined;
  if (!sessionAttributes) secret.reportIgnoredKey('target_session_attrs', 'It is read from 2.17.0 on.');
  secret.reportIgnoredKey('sslrootcert', 'Give the certificate in `bundle_cacert_secret`.');
  const keys = secret.require(...CONNECTION_KEYS);
  secret.reportMisspeltKeys();

  return { ...keys, secret: secret.name, sslmode, sessionAttributes, managed, oldSecret: old?.name };
}

/** Reads the Secrets that the spec names, and renders those that the operator generates. */
export function resolveSecrets(awx: Awx): Secrets {
  const ldap = awx.field('ldap_password_secret');
  const registry = awx.field('ee_pull_credentials_secret');
  // The operator only mounts this one, so its key is checked with the pods' other volumes.
  const secretKey = givenOrGenerated(awx, 'secret_key_secret', 'secret-key', 'secret_key').name;
  givenOrGenerated(awx, 'admin_password_secret', 'admin-password', 'password').require('password');
  const broadcast = givenOrGenerated(awx, 'broadcast_websocket_secret', 'broadcast-websocket', 'secret');
  if (registry.truthy) {
    const secret = new SecretReader(registry);
    secret.optional('ssl_verify');
    secret.require('url', 'username', 'password');
    secret.reportMisspeltKeys();
  }
  return {
    secretKey,
    ldapCa: certificate(awx, 'ldap_cacert_secret', 'ldap-ca.crt'),
    ldapPassword: ldap.truthy ? new SecretReader(ldap).require('ldap-password')['ldap-password'] : undefined,
    caBundle: certificate(awx, 'bundle_cacert_secret', 'bundle-ca.crt'),
    broadcastSecret: broadcast.require('secret').secret,
    database: database(awx),
  };
}

/** The mesh's certificate authority and signing keys, unless the repository brings its own. */
export function renderReceptorSecrets(awx: Awx): void {
  const { secrets } = awx.run.installation;
  const authority = `${awx.name}-receptor-ca`;
  const signing = `${awx.name}-receptor-work-signing`;
  if (!secrets.has(authority))
    emitSecret(awx, authority, { 'tls.crt': UNKNOWN, 'tls.key': UNKNOWN }, 'kubernetes.io/tls');
  if (!secrets.has(signing))
    emitSecret(awx, signing, { 'work-private-key.pem': UNKNOWN, 'work-public-key.pem': UNKNOWN });
}
