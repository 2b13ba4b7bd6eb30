import type { RunLabel, RunState } from './check-runs.ts';
import { digest } from './marker.ts';

/** A change that a commit's verdict speaks for: a pull request, or else a merge group. */
export interface Subject {
  readonly pull?: number;
  readonly baseBranch: string;
}

/** After this many tries that reached no verdict, only a person's Re-run starts another. */
const MAX_TRIES = 5;

/** The base branch's tip is left out: a move of the base does not call for a new verdict. */
export function scopeOf(subjects: readonly Subject[]): string {
  return digest(subjects.map(({ pull, baseBranch }) => `${pull} ${baseBranch}`).sort());
}

/** Whether a commit's runs, newest first, already give what `wanted` describes. */
export function isSettled(runs: readonly RunState[], wanted: RunLabel): boolean {
  const own = runs.filter(({ pull }) => pull === wanted.pull);
  const [newest] = runs;
  if (!newest || !own.length || own.some(({ isCompleted }) => !isCompleted)) return false;
  if (newest.scope !== wanted.scope || own[0]?.scope !== wanted.scope) return false;
  const answering = wanted.ask ? own.filter(({ ask }) => ask === wanted.ask) : own;
  const isExhausted = runs.length >= MAX_TRIES && runs.slice(0, MAX_TRIES).every(({ retry }) => retry);
  return isExhausted ? answering.length > 0 : !newest.retry && answering.some(({ retry }) => !retry);
}
