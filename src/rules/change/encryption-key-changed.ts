import type { Problem } from '../../model/problem.ts';
import type { Example, Rule } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { secretFile } from '../examples/parts.ts';
import { type SecretInUse, secretFor, secretKeyRef, secretValue } from '../facts/secrets.ts';
import { mayBeAdopted, predecessorOf } from './predecessor.ts';

/** The shape of the key that both operators generate. */
const GENERATED_KEY = /^[A-Za-z\d]{32}$/;

const KEY_LOSS = 'Stored credentials are encrypted with the old key, and the operator re-encrypts nothing';

function keyProblems(old: SecretInUse, current: SecretInUse): Problem[] {
  const [was, is] = [old, current].map((secret) => secretValue(secret, 'secret_key'));
  const at = secretKeyRef(current, 'secret_key');
  const differs = was !== undefined ? is !== was : old.generated && !GENERATED_KEY.test(is ?? '');
  if (is !== undefined && differs) {
    const message = `This changes the encryption key. ${KEY_LOSS}, so none of them can be read afterwards. Keep the old key, or re-encrypt the database with the application's own command first.`;
    const blamed = old.name === current.name || old.generated ? at : current.field;
    return [{ at: blamed, message, restsOn: [at], severity: mayBeAdopted(old, current) ? 'warning' : 'error' }];
  }
  if (is !== undefined && is === was) return [];
  if (old.name === current.name) {
    const message = `This removes Secret ${code(old.name)} from the repository. If it is pruned, the operator generates a new encryption key. ${KEY_LOSS}. Keep the Secret in the cluster.`;
    return old.known && !current.known ? [{ at: current.field, message, severity: 'warning' }] : [];
  }
  if (current.generated) {
    const message = `The spec no longer names Secret ${code(old.name)}, so the operator generates a new encryption key. ${KEY_LOSS}, so none of them can be read afterwards. Keep naming the Secret.`;
    return [{ at: current.field, message, severity: old.known ? 'error' : 'warning' }];
  }
  const message = `The encryption key moves from Secret ${code(old.name)} to ${code(current.name)}. ${KEY_LOSS}. Make sure that both hold the same key before merging.`;
  return [{ at: current.field, message, severity: 'warning' }];
}

const withKey = (name: string, key: string): Example => ({
  spec: `secret_key_secret: ${name}`,
  files: secretFile(name, `secret_key: ${key}`),
});

export const encryptionKeyChanged: Rule = {
  id: 'encryption-key-changed',
  severity: 'error',
  summary: 'The change replaces the key that encrypts stored credentials.',
  explanation:
    'AWX reads the key from `secret_key_secret`, and EDA from `db_fields_encryption_secret`. With a new key, no stored credential can be decrypted. To rotate it in AWX, run `awx-manage regenerate_secret_key`, and waive this rule for the change that records the new key. It is a warning where the repository does not show both keys.',
  link: 'https://github.com/ansible/awx-operator/issues/1983',
  bad: [
    { ...withKey('signing', 'made-up-two'), before: withKey('signing', 'made-up-one') },
    { spec: '', before: withKey('signing', 'made-up-one') },
    { ...withKey('signing', 'made-up-one'), before: { spec: '' } },
  ],
  good: [{ ...withKey('renamed', 'made-up-one'), before: withKey('signing', 'made-up-one') }],
  check(subject) {
    const before = predecessorOf(subject);
    return before
      ? keyProblems(secretFor(before.installation, 'encryption'), secretFor(subject.installation, 'encryption'))
      : [];
  },
};
