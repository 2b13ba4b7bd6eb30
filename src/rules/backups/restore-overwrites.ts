import type { Rule } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { resourceFile } from '../examples/parts.ts';
import { applicationKind } from '../facts/backups.ts';
import { inSameNamespace, installationsBeside } from '../facts/estate.ts';
import { metadataRef, specRef, written } from '../facts/spec.ts';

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
