import { isApplication } from '../../model/installation.ts';
import type { Rule } from '../../model/rule.ts';
import { withDatabase } from '../examples/parts.ts';
import { databaseOf, migratesPostgres } from '../facts/database.ts';
import { releaseRef } from '../facts/upgrade.ts';
import { predecessorOf } from './predecessor.ts';
import { missesItsVolume } from './versions.ts';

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
