import { dirname } from 'node:path/posix';
import type { Installation } from '../../model/installation.ts';
import { isApplication } from '../../model/installation.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { databaseOf } from '../facts/database.ts';
import { installationsNear } from '../facts/estate.ts';
import { resourceFile } from '../facts/examples.ts';
import { secretFor } from '../facts/secrets.ts';
import { metadataRef, written } from '../facts/spec.ts';

/** What makes this a new resource to the cluster. A namespace that one side leaves to the command line may be the same. */
function movedPart(before: Installation, after: Installation): 'name' | 'namespace' | undefined {
  return (['name', 'namespace'] as const).find((key) => {
    const [old, current] = [before.resource[key], after.resource[key]];
    return old && current && old !== current && !isPlaceholder(old) && !isPlaceholder(current);
  });
}

/** The same application at the merge base, unless the change renames or moves it. That has a finding of its own. */
export function predecessorOf({ installation, before }: Subject): Subject['before'] {
  return before && isApplication(installation) && !movedPart(before.installation, installation) ? before : undefined;
}

/** An external database and a key that are both named in the spec do not depend on the resource's name. */
function keepsItsData(before: Installation, after: Installation): boolean {
  const namesSame = (['database', 'encryption'] as const).every(
    (role) => secretFor(before, role).name === secretFor(after, role).name,
  );
  return namesSame && !databaseOf(after).managed && !secretFor(after, 'encryption').generated;
}

function moveProblems({ installation, before, estate }: Subject): Problem[] {
  const part = before && isApplication(installation) ? movedPart(before.installation, installation) : undefined;
  // A resource that the API server refused for its name was never created.
  if (!before || !part || before.admission.refused.some(([key]) => key === 'metadata')) return [];
  const { kind, name } = installation.resource;
  const isRestored = installationsNear(estate, installation, `${kind}Restore`).some(
    (restore) => written(restore, 'deployment_name') === name,
  );
  const isSurvivable = isRestored || keepsItsData(before.installation, installation);
  // One overlay that replaces another may be a new site.
  const [was, is] = [before.installation.build, installation.build];
  const isOtherSite =
    was.file !== is.file && (before.installation.resource.name !== name || dirname(was.file) !== dirname(is.file));
  // Where no operator was watching, nothing ran.
  const joinsOperator =
    part === 'namespace' &&
    before.installation.build.operators.some(({ namespace }) => namespace === installation.resource.namespace);
  const premise = `With a new ${part}, this is a new ${kind} to the cluster, and no longer the one that had ${code(before.installation.resource[part])}.`;
  const outcome = isSurvivable
    ? 'All its pods and Services are replaced, and it starts with new volumes.'
    : `The database, its volume and the generated keys belong to the old one, so this one starts empty. Keep the ${part}, or restore a backup into the new one.`;
  const at = metadataRef(installation, part);
  return [
    {
      at,
      message: `${premise} ${outcome}`,
      severity: isSurvivable || isOtherSite || joinsOperator ? 'warning' : 'error',
    },
  ];
}

const named = (name: string, spec = ''): Rule['bad'][number] => ({
  files: { 'awx.yaml': Object.values(resourceFile('AWX', name, spec)).join() },
});

export const installationMoved: Rule = {
  id: 'installation-moved',
  severity: 'error',
  summary: 'The change renames an installation, or moves it to another namespace.',
  explanation:
    'The managed database, its claim and the generated Secrets are named after the resource and live in its namespace. Under a new name the operator builds an empty installation, and the old data stays behind in an orphaned claim. It is a warning if a restore comes with the change, or if the database is external and the spec names the encryption key.',
  bad: [{ ...named('production'), before: named('trial') }],
  good: [{ ...named('trial', 'web_replicas: 2'), before: named('trial') }],
  check: moveProblems,
};

const BACKUP = 'deployment_name: awx\nclean_backup_on_delete: true';

export const installationDeleted: Rule = {
  id: 'installation-deleted',
  severity: 'warning',
  summary: 'The change deletes an installation, or a backup that takes its files with it.',
  explanation:
    "Where deleted resources are pruned, the pods, Services and the projects claim go with the resource. The database's claim stays unless the namespace goes too, but it is useless without the encryption key. Take a backup first.",
  bad: [
    { files: { 'README.md': 'Moved.' }, before: named('awx') },
    { spec: '', before: { spec: '', files: resourceFile('AWXBackup', 'nightly', BACKUP) } },
  ],
  good: [{ ...named('awx', 'web_replicas: 2'), before: named('awx') }],
  checkRemoved({ installation }) {
    const { kind, name } = installation.resource;
    const at = metadataRef(installation, 'name');
    if (written(installation, 'clean_backup_on_delete') === true) {
      return [
        {
          at,
          message: `This change deletes ${kind} ${code(name)}. With \`clean_backup_on_delete\`, the backup's files are deleted too.`,
        },
      ];
    }
    if (!isApplication(installation)) return [];
    const secrets =
      written(installation, 'garbage_collect_secrets') === true
        ? ' With `garbage_collect_secrets`, the encryption key goes too, and the database cannot be read without it.'
        : '';
    return [
      {
        at,
        message: `This change deletes ${kind} ${code(name)}. If it is pruned, its pods, Services and projects go with it.${secrets} Take a backup first if it may be needed again.`,
      },
    ];
  },
};
