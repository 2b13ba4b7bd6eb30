import { memoizedByText } from '../../model/memo.ts';
import { inRange, type ReleaseRange } from '../../model/releases.ts';

type BehaviourTable = Readonly<Record<string, ReleaseRange | readonly ReleaseRange[]>>;
export type Behaviours<Table> = { readonly [Name in keyof Table]: boolean };

/** Turns a table of named behaviours and their release ranges into a look-up of what one release does. */
export function behavioursBy<Table extends BehaviourTable>(table: Table): (release: string) => Behaviours<Table> {
  return memoizedByText((release) => {
    const applies = (ranges: BehaviourTable[string]): boolean =>
      [ranges].flat().some((range) => inRange(release, range));
    const entries = Object.entries(table).map(([name, ranges]) => [name, applies(ranges)]);
    return Object.fromEntries(entries) as Behaviours<Table>;
  });
}

/** A fault of the operator that a valid spec runs into. `before` is the first release that fixes it. */
export interface ReleaseBug extends ReleaseRange {
  /** Continues "Operator 2.2.0 ...", and ends with a full stop. */
  readonly effect: string;
  /** A sentence. */
  readonly workaround: string;
  /** The installation still deploys. */
  readonly severity?: 'warning';
}

export function describeBug({ since, before, effect, workaround }: ReleaseBug, release: string): string {
  const start = since ? `This bug came with ${since}, and` : 'This is an operator bug, and';
  const end = before ? `${before} is the first release that fixes it` : 'no release fixes it yet';
  return `Operator ${release} ${effect} ${start} ${end}. ${workaround}`;
}
