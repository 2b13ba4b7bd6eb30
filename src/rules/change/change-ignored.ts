import { isDeepStrictEqual } from 'node:util';
import type { Installation } from '../../model/installation.ts';
import { isApplication } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import type { Ref } from '../../model/ref.ts';
import type { Rule } from '../../model/rule.ts';
import { mapAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { withAdminPassword } from '../examples/parts.ts';
import { secretFor, secretKeyRef, secretValue } from '../facts/secrets.ts';
import { runs, specRef, written, writtenWord } from '../facts/spec.ts';
import { releaseRef } from '../facts/upgrade.ts';
import { predecessorOf } from './predecessor.ts';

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
  const [oldUser, user] = [before, after].map((each) => written(each, 'admin_user') ?? 'admin');
  if (oldUser !== user) {
    const message = `The operator creates a second superuser, and renames nobody. ${code(oldUser)} can still log in with the old password. Remove that user inside ${after.resource.kind}.`;
    return [{ at: specRef(after, 'admin_user'), message }];
  }
  if (runs(after, 'awx', { before: '0.20.1' })) return [];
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

function exposureProblems(before: Installation, after: Installation): Problem[] {
  const [was, is] = [before, after].map((each) => writtenWord(each, 'ingress_type'));
  if (was === is || (was !== 'ingress' && was !== 'route')) return [];
  const message = `The operator does not delete the ${was === 'route' ? 'Route' : 'Ingress'} that it created, so ${after.resource.kind} stays published at its old address. Delete it after merging.`;
  return [{ at: specRef(after, 'ingress_type'), message }];
}

export const changeIgnored: Rule = {
  id: 'change-ignored',
  severity: 'warning',
  summary: 'The operator will not apply this change.',
  explanation:
    "`auto_upgrade: false` freezes every field, not only the version. The admin's password and email address are set once, when the user is created, and a new `admin_user` leaves the old one in place. An Ingress or Route that is no longer wanted is not deleted. A backup or restore that has finished does not run again when it is edited.",
  link: 'https://github.com/ansible/awx-operator/pull/1241',
  bad: [
    { spec: 'auto_upgrade: false\nweb_replicas: 3', before: { spec: 'auto_upgrade: false' } },
    { spec: 'admin_user: operator', before: { spec: '' } },
    { spec: 'ingress_type: none', before: { spec: 'ingress_type: ingress' } },
    { ...withAdminPassword('made-up-two'), before: withAdminPassword('made-up-one') },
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
      const checks =
        written(installation, 'auto_upgrade') === false ? [frozenProblems] : [adminProblems, exposureProblems];
      return checks.flatMap((check) => check(before.installation, installation));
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
