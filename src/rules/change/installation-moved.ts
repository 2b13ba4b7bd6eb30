import { posix } from 'node:path';
import type { Installation } from '../../model/installation.ts';
import { isApplication } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { awxNamed } from '../examples/parts.ts';
import { databaseOf } from '../facts/database.ts';
import { installationsNear } from '../facts/estate.ts';
import { secretFor } from '../facts/secrets.ts';
import { metadataRef, written } from '../facts/spec.ts';
import { movedPart } from './predecessor.ts';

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
    was.file !== is.file &&
    (before.installation.resource.name !== name || posix.dirname(was.file) !== posix.dirname(is.file));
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

export const installationMoved: Rule = {
  id: 'installation-moved',
  severity: 'error',
  summary: 'The change renames an installation, or moves it to another namespace.',
  explanation:
    'The managed database, its claim and the generated Secrets are named after the resource and live in its namespace. Under a new name the operator builds an empty installation, and the old data stays behind in an orphaned claim. It is a warning if a restore comes with the change, or if the database is external and the spec names the encryption key.',
  bad: [{ ...awxNamed('production'), before: awxNamed('trial') }],
  good: [{ ...awxNamed('trial', 'web_replicas: 2'), before: awxNamed('trial') }],
  check: moveProblems,
};
