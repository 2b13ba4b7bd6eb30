import { declaringFile } from '../model/installation.ts';
import type { Policy, Waiver } from '../model/policy.ts';
import { code } from '../model/wording.ts';
import type { Cause } from './causes.ts';

/** The waivers of a policy on one day. */
export class Waivers {
  private readonly active: readonly Waiver[];
  private readonly expired: readonly Waiver[];

  constructor({ waivers }: Policy, now: Date) {
    const today = now.toISOString().slice(0, 10);
    this.expired = waivers.filter(({ expires }) => expires !== undefined && expires < today);
    this.active = waivers.filter((waiver) => !this.expired.includes(waiver));
  }

  reasonFor(cause: Cause): string | undefined {
    return this.active.find((waiver) => covers(waiver, cause))?.reason;
  }

  hasLapsedFor(cause: Cause): boolean {
    return this.expired.some((waiver) => covers(waiver, cause));
  }

  notes(): string[] {
    return this.expired.map(
      ({ rule, expires, reason }) => `The waiver for ${code(rule)} (${code(reason)}) expired on ${expires}.`,
    );
  }
}

/** A waiver names the file with the finding, or the files of every installation that the finding affects. */
function covers(waiver: Waiver, { lead, location, judgements }: Cause): boolean {
  if (waiver.rule !== lead.rule) return false;
  const coversOwner = ({ owner }: Cause['lead']): boolean =>
    owner !== undefined &&
    ('resource' in owner ? [declaringFile(owner), owner.build.file] : [owner.file]).some(waiver.covers);
  return waiver.covers(location.file) || judgements.every(coversOwner);
}
