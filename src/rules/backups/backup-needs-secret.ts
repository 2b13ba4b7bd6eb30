import type { Installation } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule } from '../../model/rule.ts';
import { isList, type Path, stringAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { NIGHTLY_BACKUP, secretFile } from '../examples/parts.ts';
import { backedUp } from '../facts/backups.ts';
import { specRef, written, writtenText, writtenWord } from '../facts/spec.ts';

/** Secrets that the installer does without, but that a backup reads. */
function secretsOnlyBackupsNeed(application: Installation): Path[] {
  const hosts = written(application, 'ingress_hosts');
  const isRoute = writtenWord(application, 'ingress_type') === 'route';
  // cert-manager creates an Ingress's Secret from an annotation.
  const isIssued = /cert-manager\.io\/|tls-acme/.test(writtenText(application, 'ingress_annotations') ?? '');
  const tls = [
    ['ingress_tls_secret'],
    ...(isList(hosts) ? hosts : []).flatMap((host, index) =>
      stringAt(host, ['tls_secret']) ? [['ingress_hosts', index, 'tls_secret']] : [],
    ),
  ];
  return [['ee_pull_credentials_secret'], ...(isRoute ? [] : [['route_tls_secret']]), ...(isIssued ? [] : tls)];
}

function missingForBackup(application: Installation): Problem[] {
  return secretsOnlyBackupsNeed(application).flatMap((path) => {
    const name = writtenText(application, ...path);
    if (!name || application.secrets.has(name)) return [];
    const message = `The repository has no Secret ${code(name)}. Installing works without it, but a backup reads every Secret that the spec names and fails if one is missing. Add the Secret, or remove this field.`;
    return [{ at: specRef(application, ...path), message }];
  });
}

const REGISTRY = 'ee_pull_credentials_secret: registry';

export const backupNeedsSecret: Rule = {
  id: 'backup-needs-secret',
  severity: 'warning',
  summary: 'A backup would fail on a Secret that the spec names but the repository lacks.',
  explanation:
    'The installer tolerates a missing registry or TLS Secret, so the mistake shows only when the first backup fails. It is reported where the repository has a backup of the installation.',
  link: 'https://github.com/ansible/awx-operator/issues/1908',
  bad: [{ spec: REGISTRY, files: NIGHTLY_BACKUP }],
  good: [
    {
      spec: REGISTRY,
      files: {
        ...NIGHTLY_BACKUP,
        ...secretFile('registry', 'url: registry.example.com\nusername: awx\npassword: made-up'),
      },
    },
    { spec: REGISTRY },
  ],
  check: (subject) => backedUp(subject).flatMap(missingForBackup),
};
