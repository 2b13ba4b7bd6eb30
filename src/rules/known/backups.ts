import type { Installation } from '../../model/installation.ts';
import { isApplication } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import type { Estate, Rule, Subject } from '../../model/rule.ts';
import { didYouMean } from '../../model/spelling.ts';
import { isList, type Path, stringAt } from '../../model/value.ts';
import { code, listed } from '../../model/wording.ts';
import { databaseOf } from '../facts/database.ts';
import { inSameNamespace, installationsBeside, installationsNear, manifestsOfKind } from '../facts/estate.ts';
import { resourceFile, secretFile, withDatabase } from '../facts/examples.ts';
import { nodesFor } from '../facts/scheduling.ts';
import { secretKeyRef, secretValue } from '../facts/secrets.ts';
import { metadataRef, setting, specRef, written, writtenText } from '../facts/spec.ts';

const applicationKind = ({ operator }: Installation): string => operator.toUpperCase();

function backupsOf(estate: Estate, application: Installation): Installation[] {
  return installationsNear(estate, application, `${applicationKind(application)}Backup`).filter(
    (backup) => written(backup, 'deployment_name') === application.resource.name,
  );
}

/** Reports a field that should name a resource of some kind, where the repository has none of that name. */
function unknownResource({ installation, estate }: Subject, field: string, kind: string, outcome: string): Problem[] {
  const name = writtenText(installation, field);
  const names = [...new Set(installationsNear(estate, installation, kind).map(({ resource }) => resource.name))];
  if (!name || names.includes(name)) return [];
  const at = specRef(installation, field);
  if (!names.length) {
    const elsewhere = manifestsOfKind(estate, kind).find((manifest) => manifest.name === name);
    const message = `The repository has ${kind} ${code(name)} in the namespace ${code(elsewhere?.namespace)}, but the operator looks only in this one. Unless there is one here too, ${outcome}.`;
    return elsewhere ? [{ at, message }] : [];
  }
  const meant = didYouMean(name, names);
  const message = `No ${kind} in this namespace of the repository is named ${code(name)}; it has ${listed(names.slice(0, 3).map(code))}. Unless that one was made by hand, ${outcome}.`;
  return [{ at, message, fixes: meant ? setting(`Write ${code(meant)}`, at, meant) : undefined }];
}

const NIGHTLY = resourceFile('AWXBackup', 'nightly', 'deployment_name: awx');

export const unknownTarget: Rule = {
  id: 'unknown-target',
  severity: 'warning',
  summary: 'A backup, restore or mesh ingress names a resource that the repository does not have.',
  explanation:
    '`deployment_name` of a backup or a mesh ingress is the name of an AWX or EDA resource, and `backup_name` of a restore is the name of a backup resource, in the same namespace. It is reported where the repository has resources of that kind, but none by that name, or has that one only in another namespace.',
  link: 'https://github.com/ansible/awx-operator/issues/1694',
  bad: [
    { spec: '', files: resourceFile('AWXBackup', 'nightly', 'deployment_name: tower') },
    { kind: 'AWXRestore', spec: 'deployment_name: copy\nbackup_name: awx-nightly', files: NIGHTLY },
  ],
  good: [{ spec: '', files: NIGHTLY }],
  check(subject) {
    const { installation } = subject;
    if (isApplication(installation)) return [];
    const kind = applicationKind(installation);
    return installation.resource.kind.endsWith('Restore')
      ? unknownResource(subject, 'backup_name', `${kind}Backup`, 'the restore stops at once')
      : unknownResource(subject, 'deployment_name', kind, 'the operator finds nothing to act on and fails');
  },
};

/** Secrets that the installer does without, but that a backup reads. */
function secretsOnlyBackupsNeed(application: Installation): Path[] {
  const hosts = written(application, 'ingress_hosts');
  const isRoute = writtenText(application, 'ingress_type')?.toLowerCase() === 'route';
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

/** The installations with a backup, seen from either side, as a change may touch only one of the two. */
export function backedUp({ installation, estate }: Subject): readonly Installation[] {
  if (!manifestsOfKind(estate, `${applicationKind(installation)}Backup`).length) return [];
  if (isApplication(installation)) return backupsOf(estate, installation).length ? [installation] : [];
  if (!installation.resource.kind.endsWith('Backup')) return [];
  return installationsNear(estate, installation, applicationKind(installation)).filter(
    ({ resource }) => resource.name === written(installation, 'deployment_name'),
  );
}

const REGISTRY = 'ee_pull_credentials_secret: registry';

export const backupNeedsSecret: Rule = {
  id: 'backup-needs-secret',
  severity: 'warning',
  summary: 'A backup would fail on a Secret that the spec names but the repository lacks.',
  explanation:
    'The installer tolerates a missing registry or TLS Secret, so the mistake shows only when the first backup fails. It is reported where the repository has a backup of the installation.',
  link: 'https://github.com/ansible/awx-operator/issues/1908',
  bad: [{ spec: REGISTRY, files: NIGHTLY }],
  good: [
    {
      spec: REGISTRY,
      files: { ...NIGHTLY, ...secretFile('registry', 'url: registry.example.com\nusername: awx\npassword: made-up') },
    },
    { spec: REGISTRY },
  ],
  check: (subject) => backedUp(subject).flatMap(missingForBackup),
};

function qualifiedHostProblems(application: Installation): Problem[] {
  const { secret, managed, service } = databaseOf(application);
  const host = secretValue(secret, 'host');
  if (!managed || !host?.startsWith(`${service}.`)) return [];
  const message = `For a managed database, a backup adds the namespace and \`.svc\` to this host, so it finds no server and fails. Write only ${code(service)}.`;
  return [{ at: secretKeyRef(secret, 'host'), message }];
}

const backedUpAt = (host: string): Rule['bad'][number] => {
  const example = withDatabase(host, 'managed');
  return { ...example, files: { ...example.files, ...NIGHTLY } };
};

export const backupMissesDatabase: Rule = {
  id: 'backup-misses-database',
  severity: 'error',
  summary: "A backup cannot find a managed database whose `host` is more than the Service's name.",
  explanation:
    'The application accepts a full name such as `awx-postgres-15.awx.svc`, so the mistake shows only when the first backup fails. It is reported where the repository has a backup of the installation.',
  bad: [backedUpAt('awx-postgres-15.awx.svc')],
  good: [backedUpAt('awx-postgres-15')],
  check: (subject) => backedUp(subject).flatMap(qualifiedHostProblems),
};

const TOLERATING = 'postgres_tolerations: |\n  - {key: dedicated, operator: Exists}';

export const backupPodNotPlaced: Rule = {
  id: 'backup-pod-not-placed',
  severity: 'warning',
  summary: "A backup's pod gets neither the installation's tolerations nor its pull secrets.",
  explanation:
    "A backup runs in a pod of its own, and no field gives that pod tolerations or pull secrets. Where every node is tainted it stays Pending, and it cannot pull a private image unless the namespace's default service account can.",
  bad: [{ spec: TOLERATING, files: NIGHTLY }],
  good: [{ spec: TOLERATING }],
  check(subject) {
    const { installation, cluster } = subject;
    if (installation.resource.kind !== 'AWXBackup') return [];
    const applications = backedUp(subject);
    const has = (field: string): boolean => applications.some((application) => written(application, field));
    const isStranded = cluster.nodes ? !nodesFor({}, cluster.nodes).length : has('postgres_tolerations');
    const isPrivate = has('image_pull_secrets') && written(installation, 'postgres_image');
    const report = (field: string, message: string): Problem[] => [{ at: specRef(installation, field), message }];
    return [
      ...(isStranded
        ? report(
            'deployment_name',
            "The backup's pod gets no tolerations, so it stays Pending if every node is tainted. Keep one node without taints, or give the namespace default tolerations.",
          )
        : []),
      ...(isPrivate
        ? report(
            'postgres_image',
            "The backup's pod gets no pull secrets. If this image is private, add them to the namespace's default service account.",
          )
        : []),
    ];
  },
};

export const restoreOverwrites: Rule = {
  id: 'restore-overwrites',
  severity: 'warning',
  summary: 'A restore is applied together with the installation that it would overwrite.',
  explanation:
    'A restore replaces the Secrets, the spec and the database of the installation that `deployment_name` names. It runs again whenever the resource is created anew, as on a rebuilt cluster. Restore under another name, or remove the restore once it has run.',
  bad: [{ spec: '', files: resourceFile('AWXRestore', 'recover', 'deployment_name: awx\nbackup_name: nightly') }],
  good: [{ spec: '', files: resourceFile('AWXRestore', 'recover', 'deployment_name: copy\nbackup_name: nightly') }],
  check({ installation, estate }) {
    if (!installation.resource.kind.endsWith('Restore')) return [];
    const target = installationsBeside(estate, installation).find(
      ({ resource }) =>
        resource.kind === applicationKind(installation) &&
        resource.name === written(installation, 'deployment_name') &&
        inSameNamespace(resource, installation.resource),
    );
    if (!target) return [];
    const message = `This restore replaces the database and Secrets of ${code(target.resource.name)}, which is deployed beside it. Everything since the backup is lost. If that is not the aim, restore under another name.`;
    return [{ at: specRef(installation, 'deployment_name'), message, restsOn: [metadataRef(target, 'name')] }];
  },
};
