import { setTimeout as sleep } from 'node:timers/promises';
import { Queue as BullQueue, DelayedError, type Job as Ticket, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { InputError } from '../../model/tree.ts';
import { describeError, type Log } from '../log.ts';
import { type Job, laneOf, merged, SWEEP_APP } from './job.ts';
import { HandedOver, type Handler, placesEach, type Queue } from './queue.ts';

export interface RedisOptions {
  readonly url: string;
  /** Keeps apart the Apps that share one Redis. */
  readonly name: string;
  readonly concurrency: number;
  /** How long a replica may be silent before its jobs go to another. */
  readonly lockMs: number;
  readonly log: Log;
}

/** A ticket calls a worker to a lane's list, or else holds a job until its delay is over. */
type TicketData = { readonly lane: string; readonly installation: number } | { readonly later: Job };

const COMMAND_TIMEOUT_MS = 3000;
const RECONNECT_MS = 500;
const KEY_LIFE_SECONDS = 7 * 24 * 3600;
const MAX_HELD_JOBS = 50_000;
const MAX_PRIORITY = 1_000_000;

/**
 * The queue of many replicas. BullMQ's de-duplication lets one ticket a lane run, with at most one more to follow. It
 * would drop the data of the others, so the jobs themselves wait in a list for their lane until they are done.
 */
export class RedisQueue implements Queue {
  private readonly tickets: BullQueue<TicketData>;
  private readonly worker: Worker<TicketData>;
  private readonly workerConnection: Redis;
  private readonly running = new Map<string, { readonly installation: number; readonly stop: AbortController }>();
  /** Jobs that arrived while Redis was away. */
  private readonly held: [Job, number][] = [];
  private readonly flusher = setInterval(() => this.flush(), RECONNECT_MS);
  private resumeAt = 0;
  /** A ticket that was already being fetched can still arrive, and must not start. */
  private isClosing = false;

  static async connect(handle: Handler, options: RedisOptions): Promise<RedisQueue> {
    const redis = new Redis(options.url, {
      lazyConnect: true,
      enableOfflineQueue: false,
      commandTimeout: COMMAND_TIMEOUT_MS,
      retryStrategy: () => RECONNECT_MS,
    });
    // A failure shows as a rejected command or as `close`.
    redis.on('error', () => {});
    await redis.connect().catch(() => {
      redis.disconnect();
      throw new InputError('Redis does not answer at REDIS_URL. Correct it, or unset it to run a single replica.');
    });
    return new RedisQueue(redis, handle, options);
  }

  private constructor(
    private readonly redis: Redis,
    private readonly handle: Handler,
    private readonly options: RedisOptions,
  ) {
    const { url, name, concurrency, lockMs, log } = options;
    this.workerConnection = new Redis(url, { maxRetriesPerRequest: null, retryStrategy: () => RECONNECT_MS });
    this.tickets = new BullQueue(name, {
      connection: redis,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    });
    this.worker = new Worker(name, (ticket, token) => this.serve(ticket, token), {
      connection: this.workerConnection,
      concurrency,
      lockDuration: lockMs,
      stalledInterval: Math.ceil(lockMs / 3),
      maxStalledCount: 5,
      runRetryDelay: RECONNECT_MS,
    });
    const report = (error: Error): void => log.debug(describeError(error), 'queue error');
    this.workerConnection.on('error', report);
    this.tickets.on('error', report);
    this.worker.on('error', report);
    this.worker.on('lockRenewalFailed', (ids) => this.interrupt(ids));
    redis.on('close', () => this.interrupt(this.running.keys()));
    redis.on('ready', () => {
      // It may have come back empty, with the locks gone. Writes that are still on their way to GitHub get time to land.
      this.resumeAt = Date.now() + lockMs;
      this.held.push([SWEEP_APP, 0]);
      log.warn('Redis is back after an interruption');
    });
  }

  async add(job: Job, delayMs = 0): Promise<void> {
    try {
      await this.store(job, delayMs);
    } catch (error) {
      if (this.held.length >= MAX_HELD_JOBS) throw error;
      if (!this.held.length) this.options.log.warn('Redis is out of reach, so jobs wait in memory');
      this.held.push([job, delayMs]);
    }
  }

  async claimSweep(periodMs: number): Promise<boolean> {
    return (await this.redis.set(this.key('sweep'), '', 'PX', periodMs, 'NX').catch(() => null)) === 'OK';
  }

  size(): Promise<number | undefined> {
    return this.tickets.getJobCountByTypes('waiting', 'prioritized', 'delayed', 'active').catch(() => undefined);
  }

  async close(graceMs: number): Promise<void> {
    this.isClosing = true;
    const timer = setTimeout(() => this.interrupt(this.running.keys()), graceMs);
    await this.worker.close(this.redis.status !== 'ready');
    clearTimeout(timer);
    clearInterval(this.flusher);
    await this.flush();
    await this.tickets.close();
    this.redis.disconnect();
    this.workerConnection.disconnect();
  }

  private key(suffix: string): string {
    return `${this.options.name}:${suffix}`;
  }

  private async store(job: Job, delay: number): Promise<void> {
    if (delay > 0) return void (await this.tickets.add('later', { later: job }, { delay }));
    const { installation } = job;
    const lane = laneOf(job);
    const [list, lanes] = [this.key(`lane:${lane}`), this.key(`lanes:${installation}`)];
    const [backlog] = await Promise.all([
      this.redis.scard(lanes),
      this.redis.rpush(list, JSON.stringify(job)),
      this.redis.sadd(lanes, lane),
      this.redis.expire(list, KEY_LIFE_SECONDS),
      this.redis.expire(lanes, KEY_LIFE_SECONDS),
    ]);
    // The lowest number goes first, so an installation's first job overtakes another's hundredth.
    const priority = Math.min(backlog + 1, MAX_PRIORITY);
    const deduplication = { id: lane, keepLastIfActive: true };
    await this.tickets.add('lane', { lane, installation }, { priority, deduplication });
  }

  private async flush(): Promise<void> {
    if (this.redis.status !== 'ready') return;
    await Promise.allSettled(this.held.splice(0).map(([job, delayMs]) => this.add(job, delayMs)));
  }

  private interrupt(ids: Iterable<string>): void {
    for (const id of ids) this.running.get(id)?.stop.abort(new HandedOver());
  }

  private async serve(ticket: Ticket<TicketData>, token?: string): Promise<void> {
    if ('later' in ticket.data) return this.add(ticket.data.later);
    const { lane, installation } = ticket.data;
    const id = ticket.id as string;
    const stop = new AbortController();
    const busy = [...this.running.values()].filter((each) => each.installation === installation).length;
    if (busy < placesEach(this.options.concurrency) && !this.running.has(id) && !this.isClosing) {
      this.running.set(id, { installation, stop });
      const isDone = await this.work(lane, installation, stop.signal).catch(() => false);
      this.running.delete(id);
      if (isDone) return;
    }
    // The longer the backlog, the longer each of its tickets steps aside, so the churn stays the same.
    await ticket.moveToDelayed(Date.now() + 100 + 10 * (ticket.opts.priority ?? 0), token);
    throw new DelayedError();
  }

  private async work(lane: string, installation: number, signal: AbortSignal): Promise<boolean> {
    if (this.resumeAt > Date.now()) await sleep(this.resumeAt - Date.now(), undefined, { signal });
    const list = this.key(`lane:${lane}`);
    const entries = await this.redis.lrange(list, 0, -1);
    const job = entries.length ? entries.map((entry) => JSON.parse(entry) as Job).reduce(merged) : undefined;
    if (job) await this.handle(job, signal);
    if (signal.aborted) {
      if (job && this.redis.status !== 'ready') this.held.push([job, 0]);
      return false;
    }
    await Promise.all([
      ...entries.map((entry) => this.redis.lrem(list, 1, entry)),
      this.redis.srem(this.key(`lanes:${installation}`), lane),
    ]);
    return true;
  }
}
