import { posix } from 'node:path';
import { code } from '../../model/wording.ts';
import type { Disuse, DraftMap, Field } from '../toolkit/index.ts';
import { quoted } from '../toolkit/index.ts';

/** Both operators mount the directory above the data path, and only its last part from the volume. */
export function dataMount(volume: string, path: Field): DraftMap {
  // Python's dirname, unlike Node's, takes a final slash for the last separator.
  const parent = path.unknown ? path.text : path.text.replace(/(?<=[^/])\/+[^/]*$|(?<=^\/*)[^/]*$/, '');
  return { name: volume, mountPath: quoted(path.derive(parent)), subPath: quoted(path.derive(posix.basename(parent))) };
}

/** Why the fields of the operator's own PostgreSQL are not read. */
export function externalDatabase(secret: Field): Disuse {
  const because = `Secret ${code(secret.text)} lacks \`type: managed\`, so the operator runs no PostgreSQL of its own. Remove what is not needed.`;
  return { because, restsOn: [secret] };
}

export const NO_INIT_ON_OPENSHIFT: Disuse = { because: 'the operator leaves that init container out on OpenShift.' };

/** The keys that a database Secret must have. */
export const CONNECTION_KEYS = ['host', 'port', 'database', 'username', 'password'] as const;
