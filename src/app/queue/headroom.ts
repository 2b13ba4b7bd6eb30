const SAMPLE_MS = 40;
const BUSY_SHARE = 0.5;
/** However busy the thread stays, one job starts after this many samples. */
const MAX_SKIPPED_SAMPLES = 5;

/** Holds jobs back while the main thread is busy. A job can wait, but a webhook that is not answered is lost. */
export class Headroom {
  private readonly waiting: (() => void)[] = [];
  private readonly sampler = setInterval(() => this.sample(), SAMPLE_MS).unref();
  private last = performance.eventLoopUtilization();
  private isBusy = false;
  private skipped = 0;

  async wait(): Promise<void> {
    if (this.isBusy || this.waiting.length) await new Promise<void>((start) => this.waiting.push(start));
  }

  close(): void {
    clearInterval(this.sampler);
  }

  private sample(): void {
    const now = performance.eventLoopUtilization();
    this.isBusy = performance.eventLoopUtilization(now, this.last).utilization > BUSY_SHARE;
    this.last = now;
    if (this.isBusy && ++this.skipped < MAX_SKIPPED_SAMPLES) return;
    this.skipped = 0;
    for (const start of this.waiting.splice(0, this.isBusy ? 1 : 2)) start();
  }
}
