import { isApplication } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { didYouMean } from '../../model/spelling.ts';
import { code, listed } from '../../model/wording.ts';
import { NIGHTLY_BACKUP, resourceFile } from '../examples/parts.ts';
import { applicationKind } from '../facts/backups.ts';
import { installationsNear, manifestsOfKind } from '../facts/estate.ts';
import { fixSetting, specRef, writtenText } from '../facts/spec.ts';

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
  return [{ at, message, fixes: meant ? fixSetting(`Write ${code(meant)}`, at, meant) : undefined }];
}

export const unknownTarget: Rule = {
  id: 'unknown-target',
  severity: 'warning',
  summary: 'A backup, restore or mesh ingress names a resource that the repository does not have.',
  explanation:
    '`deployment_name` of a backup or a mesh ingress is the name of an AWX or EDA resource, and `backup_name` of a restore is the name of a backup resource, in the same namespace. It is reported where the repository has resources of that kind, but none by that name, or has that one only in another namespace.',
  link: 'https://github.com/ansible/awx-operator/issues/1694',
  bad: [
    { spec: '', files: resourceFile('AWXBackup', 'nightly', 'deployment_name: tower') },
    { kind: 'AWXRestore', spec: 'deployment_name: copy\nbackup_name: awx-nightly', files: NIGHTLY_BACKUP },
  ],
  good: [{ spec: '', files: NIGHTLY_BACKUP }],
  check(subject) {
    const { installation } = subject;
    if (isApplication(installation)) return [];
    const kind = applicationKind(installation);
    return installation.resource.kind.endsWith('Restore')
      ? unknownResource(subject, 'backup_name', `${kind}Backup`, 'the restore stops at once')
      : unknownResource(subject, 'deployment_name', kind, 'the operator finds nothing to act on and fails');
  },
};
