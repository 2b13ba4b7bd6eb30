import type { Operator, OperatorInstall } from '../../model/build.ts';
import { compareReleases, newestNumbered, RELEASES } from '../../model/releases.ts';

export interface KnownVersion {
  readonly release: string;
  /** `floats`: a branch, `latest` or a placeholder. `near`: a commit, or a number that is not a known release. */
  readonly match: 'exact' | 'near' | 'floats';
}

const NUMBERED = /^v?(\d+\.\d+\.\d+)(?:[-+_.].*)?$/;

/** The known release that stands for a tag, ref or commit. */
export function knownVersion(operator: Operator, written: string): KnownVersion {
  const releases = RELEASES[operator];
  if (releases.includes(written)) return { release: written, match: 'exact' };
  const text = written.replace(/^(?:refs\/)?(?:tags|heads)\//, '');
  const bare = text.replace(/^v(?=\d)/, '');
  if (releases.includes(bare)) return { release: bare, match: 'exact' };
  const newest = releases.at(-1) ?? newestNumbered(operator);
  const number = NUMBERED.exec(text)?.[1];
  if (number) {
    if (compareReleases(number, newestNumbered(operator)) > 0) return { release: newest, match: 'near' };
    const earlier = releases.findLast((release) => compareReleases(release, number) <= 0);
    return { release: earlier ?? releases[0] ?? newest, match: 'near' };
  }
  const fallback = /^\$\{\w+:?[-=]([^{}]+)\}$/.exec(text)?.[1];
  if (fallback) return { release: knownVersion(operator, fallback).release, match: 'floats' };
  // A commit or a development branch is taken to be recent.
  if (/^(?:sha-)?[\da-f]{7,40}$/.test(text)) return { release: newest, match: 'near' };
  return { release: /^(?:devel|main|HEAD)$/.test(text) ? newest : newestNumbered(operator), match: 'floats' };
}

export function isPinned({ operator, image, crds }: OperatorInstall): boolean {
  return [image, crds].some((pin) => pin && knownVersion(operator, pin.text).match !== 'floats');
}
