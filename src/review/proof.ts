import { PatchSet, patchesFor } from '../edit/patches.ts';
import { SEVERITY_RANK } from '../model/problem.ts';
import type { Patch } from '../model/review.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { offsetOfLine } from '../yaml/lines.ts';
import type { Cause } from './causes.ts';
import type { Owner, Trial } from './trial.ts';

export interface ProvedFix {
  readonly title: string;
  readonly patches: readonly Patch[];
}

interface Candidate extends ProvedFix {
  readonly cause: Cause;
  readonly owners: ReadonlySet<Owner>;
  readonly alternatives: Iterator<ProvedFix>;
}

/** A value may come from text that is in no file of the head, such as a chart's output or the base branch's policy. */
function fitsFile({ file, line, endLine, removed }: Patch, workspace: Workspace): boolean {
  const source = workspace.source(file);
  const lines = source?.text.slice(offsetOfLine(source, line), offsetOfLine(source, endLine + 1));
  return lines?.replace(/\n$/, '') === removed.join('\n');
}

function* proposalsFor({ lead, origin }: Cause, workspace: Workspace): Iterator<ProvedFix> {
  for (const { title, changes } of lead.problem.fixes?.() ?? []) {
    const patches = patchesFor(changes, origin);
    if (patches?.every((patch) => fitsFile(patch, workspace))) yield { title, patches };
  }
}

function nextCandidate(cause: Cause, alternatives: Iterator<ProvedFix>): Candidate[] {
  const next = alternatives.next();
  return next.done
    ? []
    : [{ ...next.value, cause, alternatives, owners: new Set(cause.judgements.map(({ owner }) => owner)) }];
}

/**
 * An installation's fixes are proved one at a time, as many as the App would ever suggest. Any more are proved
 * together, as `--fix` applies them, so that the time does not grow with the square of their number.
 */
const ROUNDS_APART = 25;

/** Splits off fixes that share no line and, if `apart`, no installation: one rebuild tests each as if it were alone. */
function nextBatch(candidates: readonly Candidate[], apart: boolean): [batch: Candidate[], rest: Candidate[]] {
  const [patches, taken] = [new PatchSet(), new Set<Owner>()];
  const batch: Candidate[] = [];
  const rest: Candidate[] = [];
  for (const candidate of candidates) {
    const fits = ![...candidate.owners].some((owner) => taken.has(owner)) && patches.add(candidate.patches);
    (fits ? batch : rest).push(candidate);
    if (fits && apart) for (const owner of candidate.owners) taken.add(owner);
  }
  return [batch, rest];
}

/**
 * Those of a batch that remove their finding and add none. A fault can hide milder findings, as a selector that does
 * not parse hides advice on where it sends pods, so only those may come to light.
 */
function passing(batch: readonly Candidate[], trial: Trial): Candidate[] {
  if (!batch.length) return [];
  const patches = new PatchSet();
  for (const candidate of batch) patches.add(candidate.patches);
  const effects = trial.run(patches.apply(trial.workspace.tree));
  const fixesOf = new Map<Owner, number>();
  for (const { owners } of batch) for (const owner of owners) fixesOf.set(owner, (fixesOf.get(owner) ?? 0) + 1);
  const works = ({ cause }: Candidate): boolean =>
    cause.judgements.every(({ owner, key }) => {
      const effect = effects.get(owner);
      const isToBlame = fixesOf.get(owner) === 1 && effect && effect.harm >= SEVERITY_RANK[cause.lead.severity];
      return effect && !isToBlame && !effect.remaining.has(key);
    });
  const working = batch.filter(works);
  if (working.length < batch.length) return passing(working, trial);
  const mildest = batch.reduce((rank, { cause }) => Math.min(rank, SEVERITY_RANK[cause.lead.severity]), Infinity);
  if ([...effects].every(([owner, { harm }]) => fixesOf.get(owner) === 1 || harm < mildest)) return working;
  // There is harm that no one fix accounts for. Halving the batch finds which does.
  const half = batch.length >> 1;
  return half ? [batch.slice(0, half), batch.slice(half)].flatMap((part) => passing(part, trial)) : [];
}

/** For each cause, the first proposed fix that makes it go and brings no new finding anywhere. */
export function proveFixes(causes: readonly Cause[], trial: Trial): Map<Cause, ProvedFix> {
  const proved = new Map<Cause, ProvedFix>();
  let pending = causes.flatMap((cause) => nextCandidate(cause, proposalsFor(cause, trial.workspace)));
  for (let round = 0; pending.length; round += 1) {
    const [batch, rest] = nextBatch(pending, round < ROUNDS_APART);
    for (const { cause, title, patches } of passing(batch, trial)) proved.set(cause, { title, patches });
    const retries = batch
      .filter(({ cause }) => !proved.has(cause))
      .flatMap(({ cause, alternatives }) => nextCandidate(cause, alternatives));
    pending = [...rest, ...retries];
  }
  return proved;
}
