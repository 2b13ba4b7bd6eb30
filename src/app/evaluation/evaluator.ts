import { MessageChannel, Worker } from 'node:worker_threads';
import type { BlobReader } from '../../github/blobs.ts';
import type { Review } from '../../model/review.ts';
import { InputError } from '../../model/tree.ts';
import { FairShare } from '../fair-share.ts';
import type { Report, Supply, Task } from './worker.ts';

export interface EvaluationLimits {
  /** Time spent waiting for GitHub does not count. */
  readonly seconds: number;
  readonly memoryMib: number;
}

interface Thread extends Supply {
  readonly worker: Worker;
}

const THREADS = 3;
/** A new thread costs more than dozens of usual reviews, so one is added only behind a review that takes this long. */
const SPAWN_AFTER_MS = 1000;
/** All that the thread, and the `helm` that it runs, may see of the environment. */
const INHERITED = ['PATH', 'TMPDIR', 'TEMP', 'SystemRoot'];

/** Runs reviews off the main thread, so that no input can stall webhooks or exhaust the process's memory. */
export class Evaluator {
  private readonly share = new FairShare(THREADS, THREADS - 1);
  private readonly idle: Thread[];
  private readonly waiting = new Set<(thread: Thread) => void>();

  constructor(
    private readonly limits: EvaluationLimits,
    private readonly script = new URL('./worker.js', import.meta.url),
  ) {
    this.idle = [this.spawn()];
  }

  warmUp(): void {
    for (const { worker } of this.idle) worker.postMessage('warm up');
  }

  evaluate(installation: number, task: Task, blobs: Pick<BlobReader, 'read'>, signal: AbortSignal): Promise<Review> {
    return this.share.run(installation, async () => {
      signal.throwIfAborted();
      const thread = this.idle.pop() ?? (await this.nextFree());
      // Ending the thread is the only way to stop it, and leaves it no chance to go on without a file.
      const report = await this.supervise(thread, task, blobs, signal).catch((error) => {
        void thread.worker.terminate();
        this.release(this.spawn());
        throw error;
      });
      this.release(thread);
      if ('refusal' in report) throw new InputError(report.refusal);
      return report.review;
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.idle.splice(0).map(({ worker }) => worker.terminate()));
  }

  private nextFree(): Promise<Thread> {
    return new Promise((resolve) => {
      const take = (thread: Thread): void => {
        clearTimeout(timer);
        this.waiting.delete(take);
        resolve(thread);
      };
      const timer = setTimeout(() => take(this.spawn()), SPAWN_AFTER_MS);
      this.waiting.add(take);
    });
  }

  private release(thread: Thread): void {
    const [take] = this.waiting;
    if (take) take(thread);
    else this.idle.push(thread);
  }

  private spawn(): Thread {
    const { port1, port2 } = new MessageChannel();
    const arrived = new Int32Array(new SharedArrayBuffer(4));
    const worker = new Worker(this.script, {
      workerData: { port: port2, arrived } satisfies Supply,
      transferList: [port2],
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.includes(name))),
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: this.limits.memoryMib, maxYoungGenerationSizeMb: 16 },
    });
    const thread = { worker, port: port1, arrived };
    worker.on('error', () => {
      if (this.idle.includes(thread)) this.idle.splice(this.idle.indexOf(thread), 1);
    });
    return thread;
  }

  private supervise(
    { worker, port, arrived }: Thread,
    task: Task,
    blobs: Pick<BlobReader, 'read'>,
    signal: AbortSignal,
  ): Promise<Exclude<Report, { needs: unknown }>> {
    const { seconds, memoryMib } = this.limits;
    const tooMuch = (what: string, variable: string): InputError =>
      new InputError(`Evaluating this change takes more than ${what}. Exclude some files, or raise \`${variable}\`.`);
    let cleanUp = (): void => {};
    return new Promise<Exclude<Report, { needs: unknown }>>((resolve, reject) => {
      let leftMs = seconds * 1000;
      let since = 0;
      let timer: NodeJS.Timeout | undefined;
      const startClock = (): void => {
        since = Date.now();
        timer = setTimeout(() => reject(tooMuch(`${seconds} s`, 'EVALUATION_SECONDS')), leftMs).unref();
      };
      const supply = (texts: Map<string, string>): void => {
        port.postMessage(texts);
        Atomics.store(arrived, 0, 1);
        Atomics.notify(arrived, 0);
        startClock();
      };
      const onReport = (report: Report): void => {
        clearTimeout(timer);
        leftMs -= Date.now() - since;
        if ('needs' in report) blobs.read(report.needs).then(supply, reject);
        else resolve(report);
      };
      const onError = (error: NodeJS.ErrnoException): void =>
        reject(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? tooMuch(`${memoryMib} MiB`, 'EVALUATION_MIB') : error);
      const onAbort = (): void => reject(signal.reason);
      worker.on('message', onReport).on('error', onError);
      signal.addEventListener('abort', onAbort);
      cleanUp = () => {
        clearTimeout(timer);
        worker.off('message', onReport).off('error', onError);
        signal.removeEventListener('abort', onAbort);
      };
      signal.throwIfAborted();
      worker.postMessage(task);
      startClock();
    }).finally(() => cleanUp());
  }
}
