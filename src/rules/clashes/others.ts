import type { Installation } from '../../model/installation.ts';
import { isApplication } from '../../model/installation.ts';
import type { Subject } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { installationsBeside } from '../facts/estate.ts';

export const nameOf = ({ resource }: Installation): string => `${resource.kind} ${code(resource.name)}`;

export const isSameResource = ({ resource: a }: Installation, { resource: b }: Installation): boolean =>
  a.kind === b.kind && a.name === b.name && a.namespace === b.namespace;

export function otherApplications({ installation, estate }: Subject): Installation[] {
  if (!isApplication(installation)) return [];
  return installationsBeside(estate, installation).filter(
    (other) => isApplication(other) && !isSameResource(other, installation),
  );
}
