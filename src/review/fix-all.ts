import { PatchSet } from '../edit/patches.ts';
import type { Finding, Review } from '../model/review.ts';
import { withLinksTo } from '../tree/links.ts';
import { withFiles } from '../tree/memory.ts';
import { type ReviewInput, review } from './review.ts';

/** Fixes that share a line wait for a later pass. */
const MAX_PASSES = 10;

export interface Fixed {
  /** The new text of each file to write. */
  readonly texts: ReadonlyMap<string, string>;
  readonly applied: readonly Finding[];
  /** The review of the result. */
  readonly review: Review;
}

const errorsOf = ({ findings }: Review): string[] =>
  findings.filter(({ severity }) => severity === 'error').map(({ fingerprint }) => fingerprint);

function withFixes(input: ReviewInput, state: Fixed, findings: readonly Finding[]): Fixed {
  const patches = new PatchSet();
  const applied = findings.filter(({ edits }) => edits && patches.add(edits));
  const texts = new Map([...state.texts, ...patches.apply(withFiles(input.head, state.texts))]);
  const base = input.base && {
    ...input.base,
    changed: new Set([...input.base.changed, ...withLinksTo(input.head, texts.keys())]),
  };
  return {
    texts,
    applied: [...state.applied, ...applied],
    review: review({ ...input, head: withFiles(input.head, texts), base }),
  };
}

/** Applies proved fixes in memory until none is left. */
export function fixAll(input: ReviewInput): Fixed {
  let state: Fixed = { texts: new Map(), applied: [], review: review(input) };
  for (let pass = 0; pass < MAX_PASSES; pass += 1) {
    const fixable = state.review.findings.filter(({ edits }) => edits);
    if (!fixable.length) break;
    const known = new Set(errorsOf(state.review));
    const together = withFixes(input, state, fixable);
    // Each fix was proved alone. Two may still clash, as when both rename a key to the same name.
    state = errorsOf(together.review).every((error) => known.has(error))
      ? together
      : withFixes(input, state, fixable.slice(0, 1));
  }
  return state;
}
