import { UNKNOWN } from '../../model/placeholder.ts';
import { LABEL } from '../common/labels.ts';
import { type Draft, type DraftMap, type Field, SecretReader } from '../toolkit/index.ts';
import type { Eda } from './context.ts';

/** A Secret that the operator reads, and that the pods refer to by name. */
export interface Source {
  readonly name: Field;
  /** Absent when the operator generates the Secret. */
  readonly reader?: SecretReader;
}

/** The Secret that a field names, or else the one with the operator's default name, which it generates if need be. */
export function secretFor(eda: Eda, field: Field, suffix: string, generated: () => DraftMap): Source {
  if (field.truthy) return { name: field, reader: new SecretReader(field) };
  const name = eda.run.constant(eda.run.name + suffix);
  const reader = new SecretReader(name);
  if (reader.inRepository) return { name, reader };
  const { labels, ...stringData } = generated();
  eda.run.emit({ apiVersion: 'v1', kind: 'Secret', metadata: { ...eda.metadata(suffix), labels }, stringData });
  return { name };
}

/** Environment variables, each from a key of one Secret. */
export function variablesFrom({ name }: Source, keysByVariable: Readonly<Record<string, string>>): Draft[] {
  const secret = name.linked(name.text);
  return Object.entries(keysByVariable).map(([variable, key]) => ({
    name: variable,
    valueFrom: { secretKeyRef: { name: secret, key } },
  }));
}

function oneKeySecret(eda: Eda, field: string, suffix: string, key: string): Source {
  const labels = { ...eda.ownLabels, [LABEL.component]: 'eda' };
  const source = secretFor(eda, eda.run.field(field), suffix, () => ({ labels, [key]: UNKNOWN }));
  source.reader?.require(key);
  return source;
}

export function encryptionKey(eda: Eda): Source {
  return oneKeySecret(eda, 'db_fields_encryption_secret', '-db-fields-encryption-secret', 'secret_key');
}

export function adminAccount(eda: Eda): void {
  // These go into the command that creates the account.
  for (const name of ['admin_user', 'admin_email']) eda.run.noteUse(eda.run.field(name).ref);
  oneKeySecret(eda, 'admin_password_secret', '-admin-password', 'password');
}
