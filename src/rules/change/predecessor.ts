import type { Installation } from '../../model/installation.ts';
import { isApplication } from '../../model/installation.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import type { Subject } from '../../model/rule.ts';
import type { SecretInUse } from '../facts/secrets.ts';

/** What makes this a new resource to the cluster. A namespace that one side leaves to the command line may be the same. */
export function movedPart(before: Installation, after: Installation): 'name' | 'namespace' | undefined {
  return (['name', 'namespace'] as const).find((key) => {
    const [old, current] = [before.resource[key], after.resource[key]];
    return old && current && old !== current && !isPlaceholder(old) && !isPlaceholder(current);
  });
}

/** The same application at the merge base, unless the change renames or moves it. That has a finding of its own. */
export function predecessorOf({ installation, before }: Subject): Subject['before'] {
  return before && isApplication(installation) && !movedPart(before.installation, installation) ? before : undefined;
}

/** A Secret that only now enters the repository, under the name that was always read, may long have been in the cluster. */
export function mayBeAdopted(old: SecretInUse, current: SecretInUse): boolean {
  return old.generated && !current.isNamed;
}
