import type { Installation } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import { compareReleases } from '../../model/releases.ts';
import type { Rule } from '../../model/rule.ts';
import { AWX_VERSIONS } from '../../operators/awx/releases.ts';
import { databaseOf } from '../facts/database.ts';
import { specRef, written } from '../facts/spec.ts';
import { releaseRef } from '../facts/upgrade.ts';
import { predecessorOf } from './predecessor.ts';
import { tagOf } from './versions.ts';

/** Early releases that carry the same AWX as an earlier one, so that going back to that one is safe. */
const SAME_AWX_AS: ReadonlyMap<string, string> = new Map([
  ['0.16.1', '0.16.0'],
  ['0.19.0', '0.18.0'],
  ['0.20.2', '0.20.1'],
  ['0.21.0', '0.20.1'],
  ['0.25.0', '0.24.0'],
  ['0.28.0', '0.27.0'],
]);

const AWX_IMAGE = 'quay.io/ansible/awx';

const numberIn = (tag: string | undefined): string | undefined => /^v?(\d+\.\d+\.\d+)$/.exec(tag ?? '')?.[1];

const ONE_WAY =
  'The database schema only migrates forward, so the older version fails on it. Stay on this version or go forward; to go back, restore a backup.';

/** The application's version: that of the spec's image, or else the one that comes with the release. */
function applicationOf(installation: Installation): { image: string; version: string | undefined } {
  const { operator, release } = installation;
  const tag = tagOf(installation, 'image');
  if (tag) return { image: String(written(installation, 'image')), version: numberIn(tag) };
  const isKnown = operator === 'awx' && release.certainty === 'pinned';
  return { image: AWX_IMAGE, version: isKnown ? AWX_VERSIONS[release.version] : undefined };
}

/** A private image may have a numbering of its own, while a mirror keeps the end of the name. */
const isSameImage = (a: string, b: string): boolean => a === b || [a, b].every((name) => name.endsWith('ansible/awx'));

function downgradeProblems(before: Installation, after: Installation): Problem[] {
  const [oldTag, tag] = [tagOf(before, 'image'), tagOf(after, 'image')];
  const [old, current] = [applicationOf(before), applicationOf(after)];
  const isSame = isSameImage(old.image, current.image);
  const step = old.version && current.version ? compareReleases(current.version, old.version) : undefined;
  if (step !== undefined && step < 0 && (isSame ? oldTag || tag : oldTag && tag)) {
    const message = `This takes ${after.resource.kind} back from ${old.version} to ${current.version}. ${ONE_WAY}`;
    return [{ at: specRef(after, 'image_version'), message, severity: isSame ? 'error' : 'warning' }];
  }
  const [from, to] = [before.release.version, after.release.version];
  if (after.release.certainty === 'assumed' || before.release.certainty === 'assumed' || compareReleases(to, from) >= 0)
    return [];
  const database = databaseOf(after);
  const losesData = database.managed !== false && database.major < databaseOf(before).major;
  const keepsApplication =
    (tag !== undefined && tag === oldTag) ||
    (step !== undefined && step >= 0) ||
    (after.operator === 'awx' && compareReleases(to, SAME_AWX_AS.get(from) ?? from) >= 0);
  if (keepsApplication && !losesData) return [];
  const postgres = losesData ? ` It also brings back PostgreSQL ${database.major}, with none of the current data.` : '';
  const message = `This takes the operator back from ${from} to ${to}, and ${after.resource.kind} with it.${postgres} ${ONE_WAY}`;
  const isCertain = before.release.certainty === 'pinned' && written(after, 'auto_upgrade') !== false;
  return [{ at: releaseRef(after), message, severity: isCertain ? 'error' : 'warning' }];
}

const awxImage = (version: string): string => `image: ${AWX_IMAGE}\nimage_version: ${version}`;

export const downgrade: Rule = {
  id: 'downgrade',
  severity: 'error',
  summary: 'The change goes back to an older operator or image.',
  explanation:
    'Each operator release carries its own version of the application, and database migrations run only forward. Going back across a PostgreSQL upgrade also returns to the old volume. To revert an upgrade that never rolled out, waive this rule for the change.',
  link: 'https://github.com/ansible/awx/issues/15301',
  bad: [
    { spec: '', release: '2.18.0', before: { spec: '', release: '2.19.1' } },
    { spec: awxImage('24.5.0'), before: { spec: awxImage('24.6.1') } },
  ],
  good: [
    { spec: '', release: '2.19.1', before: { spec: '', release: '2.18.0' } },
    { spec: awxImage('24.5.0'), release: '2.18.0', before: { spec: awxImage('24.5.0'), release: '2.19.1' } },
  ],
  check(subject) {
    const before = predecessorOf(subject);
    return before ? downgradeProblems(before.installation, subject.installation) : [];
  },
};
