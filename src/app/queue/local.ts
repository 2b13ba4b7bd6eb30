import { setMaxListeners } from 'node:events';
import { FairShare } from '../fair-share.ts';
import { type Job, laneOf, merged } from './job.ts';
import { type Handler, placesEach, type Queue, Stopping } from './queue.ts';

/** The queue of a single process. What it holds when the process dies is found again by the sweep at start. */
export class LocalQueue implements Queue {
  private readonly waiting = new Map<string, Job>();
  private readonly lanes = new Map<string, Promise<void>>();
  private readonly stop = new AbortController();
  private readonly share: FairShare;

  constructor(
    private readonly handle: Handler,
    concurrency: number,
  ) {
    this.share = new FairShare(concurrency, placesEach(concurrency));
    setMaxListeners(0, this.stop.signal);
  }

  async add(job: Job, delayMs = 0): Promise<void> {
    if (delayMs > 0) return void setTimeout(() => this.add(job).catch(() => {}), delayMs).unref();
    // The webhook then fails, and the next sweep finds it among the failed deliveries.
    this.stop.signal.throwIfAborted();
    const lane = laneOf(job);
    const earlier = this.waiting.get(lane);
    this.waiting.set(lane, earlier ? merged(earlier, job) : job);
    if (!this.lanes.has(lane)) this.lanes.set(lane, this.drain(lane, job.installation));
  }

  async claimSweep(): Promise<boolean> {
    return true;
  }

  async size(): Promise<number> {
    return this.lanes.size;
  }

  async close(graceMs: number): Promise<void> {
    const interrupt = (): void => this.stop.abort(new Stopping());
    const timer = setTimeout(interrupt, graceMs);
    while (this.lanes.size) await Promise.all(this.lanes.values());
    clearTimeout(timer);
    interrupt();
  }

  private async drain(lane: string, installation: number): Promise<void> {
    while (this.waiting.has(lane)) {
      await this.share.run(installation, async () => {
        const job = this.waiting.get(lane) as Job;
        this.waiting.delete(lane);
        if (!this.stop.signal.aborted) await this.handle(job, this.stop.signal);
      });
    }
    this.lanes.delete(lane);
  }
}
