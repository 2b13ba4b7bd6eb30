import type { Cluster } from '../../model/cluster.ts';
import type { Installation } from '../../model/installation.ts';
import type { Admission, Rendering } from '../../model/rendering.ts';
import { Run } from '../toolkit/index.ts';
import { emitAccess } from './access.ts';
import { eventDatabases, mainDatabase } from './databases.ts';
import { emitExposure } from './exposure.ts';
import { EDA_ROLE, Instance } from './instance.ts';
import { Pods } from './pods.ts';
import { emitPostgres } from './postgres.ts';
import { emitRedis } from './redis.ts';
import { adminAccount, encryptionKey } from './secrets.ts';
import { emitApi, emitEventStreams } from './servers.ts';
import { emitSettings } from './settings.ts';
import { checkDisabledUi, emitUi } from './ui.ts';
import { reportUnread } from './unread.ts';
import { emitScheduler, emitWorker } from './workers.ts';

/** What the operator creates for an EDA resource, in the order in which it does so. */
export function renderEda(installation: Installation, admission: Admission, cluster: Cluster): Rendering {
  const eda = new Instance(new Run(installation, admission, cluster, EDA_ROLE));
  const { does } = eda;
  emitAccess(eda);
  if (does.redisQueue) emitRedis(eda);
  const database = mainDatabase(eda);
  if (database.isManaged) emitPostgres(eda, database);
  const events = eventDatabases(eda, database);
  const key = encryptionKey(eda);
  adminAccount(eda);
  const pods = new Pods(eda, database, key, emitSettings(eda));
  emitApi(pods, events);
  emitWorker(pods, 'default');
  emitWorker(pods, 'activation', events.persistence);
  if (does.redisQueue) emitScheduler(pods);
  if (does.eventStreams) emitEventStreams(pods);
  if (eda.hasUi) emitUi(pods);
  emitExposure(eda);
  if (!eda.hasUi) checkDisabledUi(eda);
  reportUnread(eda, database);
  return eda.run.finish();
}
