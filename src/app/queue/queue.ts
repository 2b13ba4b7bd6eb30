import type { Job } from './job.ts';

/** Does a job. It deals with its own failures, and ends soon after `signal` aborts. */
export type Handler = (job: Job, signal: AbortSignal) => Promise<void>;

export interface Queue {
  add(job: Job, delayMs?: number): Promise<void>;
  /** True for only one of the replicas that ask within `periodMs`. */
  claimSweep(periodMs: number): Promise<boolean>;
  /** The jobs that wait or run. Undefined while the queue is out of reach. */
  size(): Promise<number | undefined>;
  /** Lets work finish for `graceMs`, then interrupts what is left. */
  close(graceMs: number): Promise<void>;
}

/** The process is stopping, and nobody takes over the job. Its check must be closed. */
export class Stopping extends Error {
  override name = 'Stopping';
}

/** Another replica will do the job, or may be doing it already. Nothing more may be written for it. */
export class HandedOver extends Error {
  override name = 'HandedOver';
}

/** An installation gets half of a replica's places at most, so that its backlog or its rate limit holds up no other. */
export const placesEach = (concurrency: number): number => Math.ceil(concurrency / 2);
