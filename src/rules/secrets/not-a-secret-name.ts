import { DNS_SUBDOMAIN } from '../../kubernetes/names.ts';
import { TO_FILL_IN } from '../../model/placeholder.ts';
import type { Rule } from '../../model/rule.ts';
import { namedInSpec } from '../facts/references.ts';
import { written } from '../facts/spec.ts';

/** The installer's last step edits these Secrets by name, unless it is told to leave them to the garbage collector. */
const EDITED_LAST = /^(?:admin_password|secret_key|postgres_configuration|broadcast_websocket)_secret$/;

export const notASecretName: Rule = {
  id: 'not-a-secret-name',
  severity: 'error',
  summary: 'A field that takes the name of a Secret holds something else.',
  explanation:
    'Fields that end in `_secret` take the name of a Secret, never the password or key itself. No Secret can have capitals, spaces or most punctuation in its name. If the value is a real password, change it, as it is now in Git.',
  link: 'https://github.com/ansible/awx-operator/issues/158',
  bad: [{ spec: 'admin_password_secret: Made-Up-Passw0rd' }],
  good: [{ spec: 'admin_password_secret: admin-login' }],
  check: ({ installation }) =>
    namedInSpec(installation)
      .filter(({ kind, name }) => kind === 'Secret' && DNS_SUBDOMAIN.flaw(name.trim()) && !TO_FILL_IN.test(name))
      .map(({ at }) => {
        const fails =
          installation.resource.kind === 'AWX' &&
          EDITED_LAST.test(String(at.path[1])) &&
          written(installation, 'garbage_collect_secrets') !== true;
        const outcome = fails
          ? 'The operator generates a value of its own, and then fails in its last step.'
          : 'The operator finds no such Secret.';
        // The value is not quoted, as it may well be a password.
        const message = `This field takes the name of a Secret, and no Secret can have this name. ${outcome} Put the value in a Secret, and name that here.`;
        return { at, message, severity: fails ? 'error' : 'warning' };
      }),
};
