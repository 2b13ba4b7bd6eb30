import type { Operator } from '../../model/build.ts';
import type { Installation, KnownSecret } from '../../model/installation.ts';
import { isApplication } from '../../model/installation.ts';
import type { Ref } from '../../model/ref.ts';
import type { Path } from '../../model/value.ts';
import { specRef, writtenText } from './spec.ts';

export type SecretRole = 'admin' | 'encryption' | 'database';

/** The field that names each Secret, and the end of the name that the operator falls back on. */
const ROLES: Readonly<Record<Operator, Record<SecretRole, readonly [Path, string]>>> = {
  awx: {
    admin: [['admin_password_secret'], 'admin-password'],
    encryption: [['secret_key_secret'], 'secret-key'],
    database: [['postgres_configuration_secret'], 'postgres-configuration'],
  },
  eda: {
    admin: [['admin_password_secret'], 'admin-password'],
    encryption: [['db_fields_encryption_secret'], 'db-fields-encryption-secret'],
    database: [['database', 'database_secret'], 'postgres-configuration'],
  },
};

export interface SecretInUse {
  readonly name: string;
  /** The field that names it, or would. */
  readonly field: Ref;
  readonly isNamed: boolean;
  readonly known: KnownSecret | undefined;
  /** Nothing names or supplies it, so the operator generates it. */
  readonly generated: boolean;
}

/** The Secret that the operator reads for a role. One that is named but not in the repository is taken to exist. */
export function secretFor(installation: Installation, role: SecretRole): SecretInUse {
  const [path, suffix] = ROLES[installation.operator][role];
  const named = writtenText(installation, ...path);
  const name = named ?? `${installation.resource.name}-${suffix}`;
  const known = installation.secrets.get(name);
  return {
    name,
    field: specRef(installation, ...path),
    isNamed: named !== undefined,
    known,
    generated: !named && !known,
  };
}

/** The Secrets that an application cannot do without. None for a backup, a restore or a mesh ingress. */
export function secretsInUse(installation: Installation): SecretInUse[] {
  const roles: readonly SecretRole[] = isApplication(installation) ? ['admin', 'encryption', 'database'] : [];
  return roles.map((role) => secretFor(installation, role));
}

export function secretValue({ known }: SecretInUse, key: string): string | undefined {
  return known?.keys.get(key)?.value;
}

/** Where a key is written, or else the field that names its Secret. */
export function secretKeyRef({ known, field }: SecretInUse, key: string): Ref {
  return known?.keys.get(key)?.at ?? field;
}
