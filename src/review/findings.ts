import { PatchSet } from '../edit/patches.ts';
import { labelOf } from '../model/installation.ts';
import type { Source } from '../model/node.ts';
import type { Finding } from '../model/review.ts';
import { redactedPath } from '../redact/credentials.ts';
import { isConfidential, isNearCredential, isShowable, redactedMessage, surroundings } from '../redact/findings.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { fileSource } from '../yaml/source.ts';
import type { Cause } from './causes.ts';
import { fingerprintOf } from './identity.ts';
import type { ProvedFix } from './proof.ts';

function canBeShown({ patches }: ProvedFix, workspace: Workspace): boolean {
  return patches.every((patch) => {
    const before = workspace.source(patch.file);
    const after = (): Source => {
      const alone = new PatchSet();
      alone.add([patch]);
      return fileSource(patch.file, alone.apply(workspace.tree).get(patch.file) ?? '');
    };
    return before && isShowable(patch, before, after);
  });
}

/** A suggestion is anchored on its patch, which may be away from the finding. */
function suggestsNearCredential({ patches }: ProvedFix, workspace: Workspace): boolean {
  return patches.some((patch) => {
    const file = workspace.source(patch.file);
    return file && isNearCredential(file, patch);
  });
}

export interface Fixes {
  readonly proved: ReadonlyMap<Cause, ProvedFix>;
  readonly workspace: Workspace;
}

/** The last step: causes become plain data that is safe to print. Namesakes are numbered in the order given. */
export function findingMaker(fixes?: Fixes): (cause: Cause) => Finding {
  const seen = new Map<string, number>();
  const occurrence = (key: string): number => seen.set(key, (seen.get(key) ?? 0) + 1).get(key) ?? 0;
  return (cause) => {
    const { origin, location, lead, judgements } = cause;
    const { rule, severity, problem } = lead;
    const safe = (text: string): string => redactedMessage(text, origin, problem.at);
    const fix = fixes?.proved.get(cause);
    const shown = fixes && fix && !isConfidential(origin) && canBeShown(fix, fixes.workspace);
    return {
      rule,
      severity,
      message: safe(problem.message),
      ...location,
      path: redactedPath(problem.at.path),
      installations: [
        ...new Set(judgements.flatMap(({ owner }) => (owner && 'resource' in owner ? [labelOf(owner)] : []))),
      ],
      fingerprint: fingerprintOf(rule, problem, location.file, occurrence),
      ...surroundings(origin, location),
      ...(fixes && fix && suggestsNearCredential(fix, fixes.workspace) && { nearCredential: true }),
      ...(fix && { fix: { title: safe(fix.title), patches: shown ? fix.patches : [] }, edits: fix.patches }),
    };
  };
}
