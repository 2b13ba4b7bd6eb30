import { Probot, ProbotOctokit } from 'probot';
import type { Api } from '../github/api.ts';
import { isRefusal, wholeFetch } from '../github/transport.ts';
import { InputError } from '../model/tree.ts';
import { Dispatcher } from './dispatcher.ts';
import { Evaluator } from './evaluation/evaluator.ts';
import { listen } from './events.ts';
import { httpServer, listenOn } from './http.ts';
import { describeError, type Log } from './log.ts';
import { Metrics } from './metrics.ts';
import { ESSENTIAL, lackingIn } from './permissions.ts';
import { Headroom } from './queue/headroom.ts';
import { SWEEP_APP } from './queue/job.ts';
import { LocalQueue } from './queue/local.ts';
import type { Handler, Queue } from './queue/queue.ts';
import { type Settings, WEBHOOK_PATH } from './settings.ts';

export interface Application {
  readonly port: number;
  readonly log: Log;
  stop(): Promise<void>;
}

const VERIFY_MS = 5000;

function probotFor({ appId, privateKey, webhookSecret, apiUrl }: Settings, metrics: Metrics): Promise<Probot> {
  const fetch: typeof wholeFetch = async (url, init) => {
    let status = 0;
    try {
      const response = await wholeFetch(url, init);
      status = response.status;
      return response;
    } finally {
      metrics.requests.inc({ status });
    }
  };
  return new Probot({
    appId,
    privateKey,
    secret: webhookSecret,
    baseUrl: apiUrl,
    webhookPath: WEBHOOK_PATH,
    request: { fetch },
    // Probot's own log lines hold whole events and request bodies.
    logLevel: 'fatal',
    logFormat: 'json',
    logLevelInString: true,
    // Its retries repeat writes, and its throttle puts seconds between reads. Only a function overrides both.
    Octokit: ProbotOctokit.defaults((options: object) => ({
      ...options,
      retry: { enabled: false },
      throttle: { enabled: false },
    })),
  }).ready();
}

/** A wrong key or a missing permission stops the start. An outage does not, since the sweep will catch up. */
async function verify(api: Api, log: Log): Promise<void> {
  const app = await api
    .rest((rest) => rest.apps.getAuthenticated())
    .catch((error) => {
      if (isRefusal(error, 401, 404)) {
        throw new InputError('GitHub does not accept APP_ID with this PRIVATE_KEY. Check both, and GHE_HOST.');
      }
      log.warn(describeError(error), 'GitHub did not answer at start-up');
    });
  const lacking = app ? lackingIn(app) : [];
  if (lacking.some((each) => ESSENTIAL.includes(each))) {
    throw new InputError(`The App lacks ${lacking.join(', ')}. Add that under "Permissions & events" in its settings.`);
  }
  if (lacking.length) log.warn({ lacking }, 'comments or merge queues will not work until the App is granted these');
}

async function queueFor(settings: Settings, handle: Handler, log: Log): Promise<Queue> {
  const { redisUrl: url, appId, concurrency, lockMs } = settings;
  if (!url) return new LocalQueue(handle, concurrency);
  const { RedisQueue } = await import('./queue/redis.ts');
  return RedisQueue.connect(handle, { url, name: `awx-policy-bot-${appId}`, concurrency, lockMs, log });
}

/** Puts the App together and starts it. */
export async function start(settings: Settings): Promise<Application> {
  const evaluator = new Evaluator(settings.evaluation, settings.workerScript);
  evaluator.warmUp();
  const headroom = new Headroom();
  let queue: Queue | undefined;
  try {
    const metrics = new Metrics(async () => queue?.size());
    const probot = await probotFor(settings, metrics);
    const log = probot.log.child({ name: 'awx-policy-bot' }, { level: settings.logLevel });
    const add: Queue['add'] = async (job, delayMs) => queue?.add(job, delayMs);
    const dispatcher = new Dispatcher({ settings, probot, evaluator, metrics, log, add });
    await verify(await dispatcher.apiFor(0, AbortSignal.timeout(VERIFY_MS)), log);
    listen(probot, settings.appId, add);
    const handle: Handler = async (job, signal) => {
      await headroom.wait();
      if (!signal.aborted) await dispatcher.handle(job, signal);
    };
    queue = await queueFor(settings, handle, log);

    const server = httpServer(await probot.getNodeMiddleware(), metrics, log);
    const port = await listenOn(server, settings.host, settings.port, 'HOST or PORT');
    log.info({ host: settings.host, port, queue: settings.redisUrl ? 'redis' : 'local' }, 'listening');
    await add(SWEEP_APP);
    const sweeper = setInterval(async () => {
      if (await queue?.claimSweep(Math.floor(settings.sweepMs * 0.9))) await add(SWEEP_APP).catch(() => {});
    }, settings.sweepMs);

    const stop = async (): Promise<void> => {
      clearInterval(sweeper);
      server.close();
      await queue?.close(settings.graceMs);
      headroom.close();
      server.closeAllConnections();
      await evaluator.close();
    };
    return { port, log, stop };
  } catch (error) {
    await Promise.all([queue?.close(0), evaluator.close()]);
    headroom.close();
    throw error;
  }
}
