import type { Pin } from '../../../model/build.ts';
import { lazyLibrary } from '../../../model/lazy.ts';
import { isPlaceholder } from '../../../model/placeholder.ts';
import { compareReleases, inRange, RELEASES, type ReleaseRange } from '../../../model/releases.ts';

export const OFFICIAL_CHART = 'awx-operator';
/** The Git repository that the chart is developed in, which some deploy from. */
export const OFFICIAL_GIT = /[:/]ansible-community\/awx-operator-helm(?:\.git)?\/?$/;

/** Until 3.0.0 a chart had the number of the operator that it carried. */
const OWN_NUMBERS: Readonly<Record<string, string>> = {
  '3.0.0': '2.19.1',
  '3.1.0': '2.19.1',
  '3.2.0': '2.19.1',
  '3.2.1': '2.19.1',
};
const FIRST_CHART = '0.21.0';
const NEWEST_CHART = '3.2.1';

/** The chart versions that have each behaviour. */
export const FEATURES = {
  resource: { since: '0.25.0' },
  quotedPort: { since: '0.26.0' },
  extraDeploy: { since: '2.10.0' },
  customSecrets: { since: '2.12.0' },
  customVolumes: { since: '2.12.0' },
  postgresHostPath: { since: '2.12.0', before: '2.15.0' },
  sessionAttributes: { since: '2.17.0' },
  resourceMetadata: { since: '3.0.0' },
  controller: { since: '3.0.0' },
  controllerContainers: { since: '3.1.0' },
  rbac: { since: '3.2.0' },
  movedProxy: { since: '3.2.1' },
} as const satisfies Record<string, ReleaseRange>;

export type Feature = keyof typeof FEATURES;

export interface ChartVersion {
  /** The published version whose behaviour is modelled. */
  readonly modelled: string;
  /** The operator release in that version. */
  readonly carried: string;
  /** The same, but `latest` or the version as written where the release cannot be told. */
  readonly operator: string;
  /** `unpublished`: older than the newest known version, and not one of them. `newer`: published since, if at all. */
  readonly status: 'known' | 'floating' | 'unpublished' | 'newer';
}

const semver = lazyLibrary<typeof import('semver')>('semver');

function publishedVersions(): string[] {
  const shared = RELEASES.awx.filter((release) => inRange(release, { since: FIRST_CHART, before: '3.0.0' }));
  return [...shared, ...Object.keys(OWN_NUMBERS)];
}

function known(version: string): ChartVersion {
  const carried = OWN_NUMBERS[version] ?? version;
  return { modelled: version, carried, operator: carried, status: 'known' };
}

/** The version that Helm would choose for a version or a range. */
export function chartVersionOf(pin: Pin | undefined): ChartVersion {
  const floating: ChartVersion = { ...known(NEWEST_CHART), operator: 'latest', status: 'floating' };
  if (!pin) return floating;
  if (isPlaceholder(pin.text)) return { ...floating, operator: pin.text };
  const published = publishedVersions();
  const text = pin.text.trim().replace(/^(?:awx-operator-|v)(?=\d)/, '');
  if (published.includes(text)) return known(text);
  if (/^\d+\.\d+\.\d+$/.test(text)) {
    const modelled = published.findLast((each) => compareReleases(each, text) < 0) ?? FIRST_CHART;
    return { ...known(modelled), operator: text, status: modelled === NEWEST_CHART ? 'newer' : 'unpublished' };
  }
  // Helm allows commas between the parts of a range.
  const range = text.replaceAll(',', ' ');
  const match = semver().maxSatisfying(published, range);
  return match && !semver().satisfies('999.0.0', range) ? known(match) : floating;
}
