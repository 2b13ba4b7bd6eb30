import { isApplication } from '../../model/installation.ts';
import type { Rule } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { awxNamed, resourceFile } from '../examples/parts.ts';
import { metadataRef, written } from '../facts/spec.ts';

const BACKUP = 'deployment_name: awx\nclean_backup_on_delete: true';

export const installationDeleted: Rule = {
  id: 'installation-deleted',
  severity: 'warning',
  summary: 'The change deletes an installation, or a backup that takes its files with it.',
  explanation:
    "Where deleted resources are pruned, the pods, Services and the projects claim go with the resource. The database's claim stays unless the namespace goes too, but it is useless without the encryption key. Take a backup first.",
  bad: [
    { files: { 'README.md': 'Moved.' }, before: awxNamed('awx') },
    { spec: '', before: { spec: '', files: resourceFile('AWXBackup', 'nightly', BACKUP) } },
  ],
  good: [{ ...awxNamed('awx', 'web_replicas: 2'), before: awxNamed('awx') }],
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
