import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';

/** No label names a repository or an installation. */
export class Metrics {
  readonly registry = new Registry();

  readonly webhooks = new Histogram({
    name: 'awx_policy_webhook_duration_seconds',
    help: 'Time to answer a webhook, by HTTP status.',
    labelNames: ['status'],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10],
    registers: [this.registry],
  });

  readonly jobs = new Histogram({
    name: 'awx_policy_job_duration_seconds',
    help: 'Time to do a job, by its kind and how it ended.',
    labelNames: ['kind', 'outcome'],
    buckets: [0.25, 1, 2.5, 10, 30, 120, 600],
    registers: [this.registry],
  });

  readonly requests = new Counter({
    name: 'awx_policy_github_requests_total',
    help: 'Requests to GitHub, by HTTP status. Status 0 means no complete answer.',
    labelNames: ['status'],
    registers: [this.registry],
  });

  constructor(queueSize: () => Promise<number | undefined>) {
    collectDefaultMetrics({ register: this.registry });
    new Gauge({
      name: 'awx_policy_queue_jobs',
      help: 'Jobs that wait or run. It is -1 while Redis is out of reach.',
      registers: [this.registry],
      async collect() {
        this.set((await queueSize()) ?? -1);
      },
    });
  }
}
