import type { Installation } from '../../model/installation.ts';
import { isApplication } from '../../model/installation.ts';
import type { Estate, Subject } from '../../model/rule.ts';
import { installationsNear, manifestsOfKind } from './estate.ts';
import { written } from './spec.ts';

export const applicationKind = ({ operator }: Installation): string => operator.toUpperCase();

function backupsOf(estate: Estate, application: Installation): Installation[] {
  return installationsNear(estate, application, `${applicationKind(application)}Backup`).filter(
    (backup) => written(backup, 'deployment_name') === application.resource.name,
  );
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
