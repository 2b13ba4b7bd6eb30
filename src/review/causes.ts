import type { Origin } from '../model/node.ts';
import { SEVERITY_RANK } from '../model/problem.ts';
import type { Location } from '../model/review.ts';
import { originOf } from '../yaml/resolve.ts';
import { locationOf } from '../yaml/source.ts';
import type { Judgement } from './judge.ts';

/** One mistake in one place, however many objects and overlays it breaks. */
export interface Cause {
  /** The most severe of `judgements`, which speaks for them all. */
  readonly lead: Judgement;
  readonly judgements: readonly Judgement[];
  readonly origin: Origin;
  readonly location: Location;
  readonly id: string;
}

const byText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** Worst first, then in the order of the files. */
export function causesOf(judgements: readonly Judgement[]): Cause[] {
  const causes = new Map<string, Cause & { lead: Judgement; judgements: Judgement[] }>();
  for (const judgement of judgements) {
    const origin = originOf(judgement.problem.at);
    const location = locationOf(origin);
    const id = [judgement.rule, location.file, location.line, location.column, judgement.problem.variant].join('\0');
    const cause = causes.get(id) ?? { lead: judgement, judgements: [], origin, location, id };
    if (SEVERITY_RANK[judgement.severity] > SEVERITY_RANK[cause.lead.severity]) cause.lead = judgement;
    cause.judgements.push(judgement);
    causes.set(id, cause);
  }
  return [...causes.values()].sort(
    (a, b) =>
      SEVERITY_RANK[b.lead.severity] - SEVERITY_RANK[a.lead.severity] ||
      byText(a.location.file, b.location.file) ||
      a.location.line - b.location.line ||
      a.location.column - b.location.column ||
      byText(a.id, b.id),
  );
}
