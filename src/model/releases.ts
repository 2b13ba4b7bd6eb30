import type { Operator } from './build.ts';
import { memoizedByText } from './memo.ts';

/** Every known release, oldest first. EDA's `main` is far ahead of its last tag and counts as a release. */
export const RELEASES: Readonly<Record<Operator, readonly string[]>> = {
  awx: `0.6.0 0.7.0 0.8.0 0.9.0 0.10.0 0.11.0 0.12.0 0.13.0 0.14.0 0.15.0 0.16.0 0.16.1 0.17.0 0.18.0 0.19.0 0.20.0
    0.20.1 0.20.2 0.21.0 0.22.0 0.23.0 0.24.0 0.25.0 0.26.0 0.27.0 0.28.0 0.29.0 0.30.0 1.0.0 1.1.0 1.1.1 1.1.2 1.1.3
    1.1.4 1.2.0 1.3.0 1.4.0 2.0.0 2.0.1 2.1.0 2.2.0 2.2.1 2.3.0 2.4.0 2.5.0 2.5.1 2.5.2 2.5.3 2.6.0 2.7.0 2.7.1 2.7.2
    2.8.0 2.9.0 2.10.0 2.11.0 2.12.0 2.12.1 2.12.2 2.13.0 2.13.1 2.14.0 2.15.0 2.16.0 2.16.1 2.17.0 2.18.0 2.19.0
    2.19.1`.split(/\s+/),
  eda: '0.0.1 0.0.2 0.0.3 0.0.4 0.0.5 0.0.6 0.0.7 0.0.8 0.0.9 0.0.10 0.0.11 1.0.0 1.0.1 1.0.2 main'.split(' '),
};

export function operatorOfKind(kind: string): Operator {
  return kind.startsWith('EDA') ? 'eda' : 'awx';
}

export function newestNumbered(operator: Operator): string {
  return RELEASES[operator].findLast((release) => release !== 'main') ?? 'main';
}

const rankOf = memoizedByText((release): number => {
  if (release === 'main') return Number.MAX_SAFE_INTEGER;
  const [major = 0, minor = 0, patch = 0] = release.split('.').map((part) => Number.parseInt(part, 10));
  return (major * 1e4 + minor) * 1e4 + patch;
});

/** Orders dotted versions, with `main` last. */
export function compareReleases(a: string, b: string): number {
  return rankOf(a) - rankOf(b);
}

/** From `since`, up to but not including `before`. Either end may be open. */
export interface ReleaseRange {
  readonly since?: string;
  readonly before?: string;
}

export function inRange(release: string, { since, before }: ReleaseRange): boolean {
  return (!since || compareReleases(release, since) >= 0) && (!before || compareReleases(release, before) < 0);
}
