import { isPartial } from '../build/partial.ts';
import type { Installation } from '../model/installation.ts';
import { hasTemplateMarks, holdsPlaceholder, isPlaceholder } from '../model/placeholder.ts';
import type { Problem } from '../model/problem.ts';
import type { Ref } from '../model/ref.ts';
import type { Evaluation } from '../model/rule.ts';
import { isList, startsWith } from '../model/value.ts';
import { resolve, spellingOf } from '../yaml/resolve.ts';

function isUnknown(ref: Ref, { build }: Installation): boolean {
  const value = ref.key ? ref.path.at(-1) : resolve(ref).node.value;
  if (isList(value)) return value.length === 1 && isPlaceholder(spellingOf(ref));
  return isPlaceholder(value) || (build.tool === 'plain' && hasTemplateMarks(value));
}

/**
 * How far a problem depends on values that are filled in later. One about such a value is `void`. One that only
 * involves such a value, or is about a longer text that holds one, is `doubtful`.
 */
export function standingOf({ at, restsOn }: Problem, installation: Installation): 'void' | 'doubtful' | 'certain' {
  if (isUnknown(at, installation)) return String(resolve(at).node.value).trim().includes('\n') ? 'doubtful' : 'void';
  const isAbsent = (ref: Ref): boolean => ref.root === installation.resource.node && resolve(ref).missing.length > 0;
  // A patch or values that the repository does not show may supply what is absent.
  if (isPartial(installation.resource) && [at, ...(restsOn ?? [])].some(isAbsent)) return 'doubtful';
  const involves = (ref: Ref): boolean => {
    const { node, missing } = resolve(ref);
    return isUnknown(ref, installation) || (!missing.length && !ref.key && holdsPlaceholder(node.value));
  };
  return restsOn?.some(involves) ? 'doubtful' : 'certain';
}

/** Whether a problem only follows from a value that the API server refused, which has a finding of its own. */
export function followsRefusal({ at, restsOn }: Problem, { installation, admission }: Evaluation): boolean {
  const wasRefused = ({ root, path }: Ref): boolean =>
    root === installation.resource.node &&
    admission.refused.some((refused) => startsWith(path, refused) || (path.length > 1 && startsWith(refused, path)));
  return admission.refused.length > 0 && [at, ...(restsOn ?? [])].some(wasRefused);
}

/** Whether it is the API server that has this problem with the resource itself. */
export function isFromAdmission(problem: Problem, { admission }: Evaluation): boolean {
  return admission.problems.some((raised) => raised === problem);
}
