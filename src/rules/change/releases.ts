import type { Fix } from '../../model/fix.ts';
import type { Installation } from '../../model/installation.ts';
import { isApplication } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import { compareReleases } from '../../model/releases.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { AWX_VERSIONS } from '../../operators/awx/releases.ts';
import { databaseOf, migratesPostgres } from '../facts/database.ts';
import { withDatabase } from '../facts/examples.ts';
import { runs, specRef, written, writtenText } from '../facts/spec.ts';
import { releaseRef, upgradeFixes } from '../facts/upgrade.ts';
import { predecessorOf } from './lifecycle.ts';

/** Early releases that carry the same AWX as an earlier one, so that going back to that one is safe. */
const SAME_AWX_AS: ReadonlyMap<string, string> = new Map([
  ['0.16.1', '0.16.0'],
  ['0.19.0', '0.18.0'],
  ['0.20.2', '0.20.1'],
  ['0.21.0', '0.20.1'],
  ['0.25.0', '0.24.0'],
  ['0.28.0', '0.27.0'],
]);

/** The tag of an image that the spec chooses. A version without its image is not read. */
function tagOf(installation: Installation, field: string): string | undefined {
  return writtenText(installation, field) && writtenText(installation, `${field}_version`);
}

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

function missesItsVolume(installation: Installation): boolean {
  return (
    runs(installation, 'awx', { since: '2.13.0', before: '2.13.1' }) &&
    databaseOf(installation).managed !== false &&
    !writtenText(installation, 'postgres_data_path')?.startsWith('/var/lib/pgsql/') &&
    !written(installation, 'postgres_image')
  );
}

export const releaseLosesData: Rule = {
  id: 'release-loses-data',
  severity: 'error',
  summary: 'Operator 2.13.0 keeps the managed database outside its volume.',
  explanation:
    "2.13.0 moves to the PostgreSQL 15 image but mounts the volume at the old image's path, and its upgrade deletes the old claim. The data is gone at the next pod restart. Upgrading to it is an error. Running it is a warning, and so is leaving it, which restarts the pod.",
  link: 'https://github.com/ansible/awx-operator/issues/1768',
  bad: [
    { spec: '', release: '2.13.0', before: { spec: '', release: '2.12.2' } },
    { spec: '', release: '2.13.0' },
    { spec: '', before: { spec: '', release: '2.13.0' } },
  ],
  good: [
    { spec: 'postgres_data_volume_init: true', before: { spec: '', release: '2.12.2' } },
    withDatabase('db.example.com', 'unmanaged', '2.13.0'),
  ],
  check(subject) {
    const { installation } = subject;
    const before = predecessorOf(subject)?.installation;
    const at = releaseRef(installation);
    if (!isApplication(installation) || !missesItsVolume(installation)) {
      const message =
        'On operator 2.13.0 the database lives in its container, and this upgrade restarts that. Take a backup first, and restore it afterwards.';
      return before && missesItsVolume(before) ? [{ at, message, severity: 'warning', variant: 'leaving' }] : [];
    }
    const upgrades = before !== undefined && migratesPostgres(before, installation);
    const message = `Operator 2.13.0 mounts the database's volume where PostgreSQL 15 does not write${upgrades ? ', and deletes the old claim after copying from it' : ''}. The data is lost when the pod next restarts. Use 2.15.0 or later, with \`postgres_data_volume_init: true\`.`;
    return [{ at, message, severity: upgrades && databaseOf(installation).managed ? 'error' : 'warning' }];
  },
};

/** The major version in a tag such as `15.6-alpine`, or in a name such as `postgresql-15-c9s`. */
function postgresMajorOf(installation: Installation): number | undefined {
  const tag = tagOf(installation, 'postgres_image');
  if (!tag) return databaseOf(installation).major;
  const major =
    /postgresql-(\d\d)\b/.exec(writtenText(installation, 'postgres_image') ?? '') ?? /^(1\d)(?:[.-]|$)/.exec(tag);
  return major ? Number(major[1]) : undefined;
}

function postgresProblems({ installation }: Subject, before: Installation): Problem[] {
  const database = databaseOf(installation);
  const [was, is] = [postgresMajorOf(before), postgresMajorOf(installation)];
  if (migratesPostgres(before, installation)) {
    // That has a graver finding of its own.
    if (missesItsVolume(installation)) return [];
    if (runs(installation, 'awx', { since: '2.5.3', before: '2.7.2' })) {
      const message = `Operator ${installation.release.version} stops AWX to move its database to PostgreSQL ${database.major}, and then fails on an undefined variable before it has copied anything. Use 2.7.2 or later.`;
      const fixes = (): Fix[] => upgradeFixes(installation, '2.7.2');
      return [{ at: releaseRef(installation), message, fixes, severity: database.managed ? 'error' : 'warning' }];
    }
    // Until 2.13.1 the condition is the wrong way round: the claim is deleted when it should be kept.
    const deletesOld =
      runs(installation, 'awx', { before: '2.13.1' }) &&
      written(installation, 'postgres_keep_pvc_after_upgrade') !== false;
    const message = `This upgrade moves ${database.managed ? 'the database' : 'a managed database'} to PostgreSQL ${database.major}: the operator stops ${installation.resource.kind}, copies the data to a new volume${deletesOld ? ' and deletes the old one' : ''}. Take a backup first.`;
    return [{ at: releaseRef(installation), message, severity: 'warning' }];
  }
  const isSameStatefulSet = database.major === databaseOf(before).major;
  if (!database.managed || !isSameStatefulSet || was === undefined || is === undefined || was === is) return [];
  const message = `This starts PostgreSQL ${is} on the data files of version ${was}, which it refuses. The operator migrates the data only when its own release changes the version. Keep ${code(was)}.`;
  return [{ at: specRef(installation, 'postgres_image_version'), message }];
}

const postgresImage = (version: string): string => `postgres_image: postgres\npostgres_image_version: "${version}"`;

export const postgresUpgrade: Rule = {
  id: 'postgres-upgrade',
  severity: 'error',
  summary: 'The change moves the managed database to another major version of PostgreSQL.',
  explanation:
    "AWX operators 0.26.0 and 2.13.0, and EDA `main`, bring a new PostgreSQL. The operator stops the application and copies the data to a new volume, which is a warning. Changing only the image's major version is an error, as nothing migrates the data files. So is moving from PostgreSQL 12 with AWX operator 2.5.3 to 2.7.1, which fail halfway.",
  bad: [
    { spec: '', before: { spec: '', release: '2.12.2' } },
    { spec: '', release: '2.7.1', before: { spec: '', release: '0.25.0' } },
    { spec: postgresImage('16'), before: { spec: postgresImage('15') } },
  ],
  good: [
    { ...withDatabase('db.example.com', 'unmanaged'), before: withDatabase('db.example.com', 'unmanaged', '2.12.2') },
    { spec: postgresImage('15.7'), before: { spec: postgresImage('15.6') } },
  ],
  check(subject) {
    const before = predecessorOf(subject);
    return before ? postgresProblems(subject, before.installation) : [];
  },
};
