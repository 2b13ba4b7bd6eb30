import { isDeepStrictEqual } from 'node:util';
import type { Installation } from '../../model/installation.ts';
import type { Ref } from '../../model/node.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule } from '../../model/rule.ts';
import { mapAt } from '../../model/value.ts';
import { secretFile } from '../facts/examples.ts';
import { secretFor, secretKeyRef, secretValue } from '../facts/secrets.ts';
import { isApplication, runs, specRef, written } from '../facts/spec.ts';
import { releaseRef } from '../facts/upgrade.ts';
import { predecessorOf } from './lifecycle.ts';

/** The first field that the change edits, apart from the switch itself. */
function firstEdit(before: Installation, after: Installation): Ref | undefined {
  const [old = {}, current = {}] = [before, after].map(({ resource }) => mapAt(resource.node.value, ['spec']));
  const field = Object.keys({ ...current, ...old }).find(
    (key) => key !== 'auto_upgrade' && !isDeepStrictEqual(old[key], current[key]),
  );
  return field === undefined ? undefined : { root: after.resource.node, path: ['spec', field], key: true };
}

function frozenProblems(before: Installation, after: Installation): Problem[] {
  const at =
    firstEdit(before, after) ?? (before.release.version === after.release.version ? undefined : releaseRef(after));
  const message =
    'With `auto_upgrade: false` the operator skips the whole installer while the Deployments exist, so this change, like any other, does not reach AWX. Turn `auto_upgrade` on to apply it.';
  return at ? [{ at, message }] : [];
}

function adminProblems(before: Installation, after: Installation): Problem[] {
  // A new name makes a new user, which gets the new values.
  if (
    runs(after, 'awx', { before: '0.20.1' }) ||
    (written(before, 'admin_user') ?? 'admin') !== (written(after, 'admin_user') ?? 'admin')
  )
    return [];
  const [old, current] = [secretFor(before, 'admin'), secretFor(after, 'admin')];
  const [was, is] = [secretValue(old, 'password'), secretValue(current, 'password')];
  const once = (what: string): string =>
    `The operator sets the admin's ${what} only when it creates the user, so the old one stays in force. Change it inside ${after.resource.kind} as well.`;
  const isNewPassword = is !== undefined && (old.generated || (was !== undefined && was !== is));
  const isNewEmail =
    written(after, 'admin_email') !== undefined && written(before, 'admin_email') !== written(after, 'admin_email');
  return [
    ...(isNewPassword
      ? [
          {
            at: old.name === current.name ? secretKeyRef(current, 'password') : current.field,
            message: once('password'),
          },
        ]
      : []),
    ...(isNewEmail ? [{ at: specRef(after, 'admin_email'), message: once('email address') }] : []),
  ];
}

const login = (password: string): Rule['bad'][number] => ({
  spec: 'admin_password_secret: login',
  files: secretFile('login', `password: ${password}`),
});

export const changeIgnored: Rule = {
  id: 'change-ignored',
  severity: 'warning',
  summary: 'The operator will not apply this change.',
  explanation:
    "`auto_upgrade: false` freezes every field, not only the version. The admin's password and email address are set once, when the user is created. A backup or restore that has finished does not run again when it is edited.",
  link: 'https://github.com/ansible/awx-operator/pull/1241',
  bad: [
    { spec: 'auto_upgrade: false\nweb_replicas: 3', before: { spec: 'auto_upgrade: false' } },
    { ...login('made-up-two'), before: login('made-up-one') },
    {
      kind: 'AWXBackup',
      spec: 'deployment_name: awx\nbackup_pvc: backups',
      before: { kind: 'AWXBackup', spec: 'deployment_name: awx' },
    },
  ],
  good: [
    { spec: 'auto_upgrade: true\nweb_replicas: 3', before: { spec: 'auto_upgrade: false' } },
    { spec: 'auto_upgrade: false', before: { spec: '' } },
  ],
  check(subject) {
    const { installation, before } = subject;
    if (!before) return [];
    if (isApplication(installation)) {
      if (!predecessorOf(subject)) return [];
      return (written(installation, 'auto_upgrade') === false ? frozenProblems : adminProblems)(
        before.installation,
        installation,
      );
    }
    const { kind, name } = installation.resource;
    const at =
      kind !== 'AWXMeshIngress' && name === before.installation.resource.name
        ? firstEdit(before.installation, installation)
        : undefined;
    if (!at || at.path[1] === 'clean_backup_on_delete') return [];
    return [
      {
        at,
        message: `An ${kind} runs once. If this one has finished, editing it does nothing. Give it a new name to run it again.`,
      },
    ];
  },
};
