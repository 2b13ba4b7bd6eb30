import type { Fix } from '../../model/fix.ts';
import type { Installation } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { withDatabase } from '../examples/parts.ts';
import { databaseOf, migratesPostgres } from '../facts/database.ts';
import { runs, specRef, written, writtenText } from '../facts/spec.ts';
import { releaseRef, upgradeFixes } from '../facts/upgrade.ts';
import { predecessorOf } from './predecessor.ts';
import { missesItsVolume, tagOf } from './versions.ts';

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
