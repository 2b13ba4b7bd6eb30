import type { Cluster } from '../../model/cluster.ts';
import type { Installation } from '../../model/installation.ts';
import type { Admission, Rendering } from '../../model/rendering.ts';
import { Run } from '../toolkit/index.ts';
import { renderAccess } from './access.ts';
import { Eda } from './context.ts';
import { eventDatabases, mainDatabase } from './databases.ts';
import { renderExposure } from './exposure.ts';
import { Pods } from './pods.ts';
import { renderPostgres } from './postgres.ts';
import { renderRedis } from './redis.ts';
import { ROLE } from './role.ts';
import { adminAccount, encryptionKey } from './secrets.ts';
import { renderApi, renderEventStreams } from './servers.ts';
import { renderSettings } from './settings.ts';
import { checkDisabledUi, renderUi } from './ui.ts';
import { reportUnread } from './unused.ts';
import { renderScheduler, renderWorker } from './workers.ts';

/** What the operator creates for an EDA resource, in the order in which it does so. */
export function renderEda(installation: Installation, admission: Admission, cluster: Cluster): Rendering {
  const eda = new Eda(new Run(installation, admission, cluster, ROLE));
  const { has } = eda;
  renderAccess(eda);
  if (has.redisQueue) renderRedis(eda);
  const database = mainDatabase(eda);
  if (database.isManaged) renderPostgres(eda, database);
  const events = eventDatabases(eda, database);
  const key = encryptionKey(eda);
  adminAccount(eda);
  const pods = new Pods(eda, database, key, renderSettings(eda));
  renderApi(pods, events);
  renderWorker(pods, 'default');
  renderWorker(pods, 'activation', events.persistence);
  if (has.redisQueue) renderScheduler(pods);
  if (has.eventStreams) renderEventStreams(pods);
  if (eda.hasUi) renderUi(pods);
  renderExposure(eda);
  if (!eda.hasUi) checkDisabledUi(eda);
  reportUnread(eda, database);
  return eda.run.finish();
}
