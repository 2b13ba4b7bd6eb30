// Two replicas on one Redis review 1,000 pushes while GitHub's stand-in fails 5% of calls and one replica is killed.

import { availableParallelism, loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Fault, GitHub } from '../stand-in/github.ts';
import { Redis, Replica, until } from '../stand-in/processes.ts';
import type { Pull, Repository } from '../stand-in/repository.ts';
import { serveOnLoopback } from '../stand-in/server.ts';
import { awx, SITE } from '../stand-in/site.ts';
import { Random } from '../support/random.ts';

const INSTALLATIONS = 10;
const PULLS = 200;
const PUSHES = 1000;
const PUSHES_PER_SECOND = 10;
const FAILURE_RATE = 0.05;
const LATENCY_MS = 20;
const FAULTS: readonly Fault[] = [{ status: 502 }, { status: 502, afterwards: true }, { cut: true }];
const TARGET = { webhookMs: 100, residentMib: 512 };

interface Tracked {
  readonly repository: Repository;
  readonly pull: Pull;
}

const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;
const repeats = (keys: readonly string[]): number => keys.length - new Set(keys).size;

if (!Redis.isInstalled()) {
  console.error('This benchmark needs redis-server on PATH.');
  process.exit(2);
}

const github = new GitHub();
const stopGitHub = await serveOnLoopback(github);
const repositories = Array.from({ length: INSTALLATIONS }, (_, n) =>
  github.createRepository(`team-${n}`, 'platform', n + 1),
);
for (const repository of repositories) repository.commit('main', SITE);
const redis = await Redis.start();
const startReplica = (): Promise<Replica> => Replica.start(github, { REDIS_URL: redis.url, SWEEP_SECONDS: '30' });
const [survivor, victim] = [await startReplica(), await startReplica()];
const queueIsEmpty = async (): Promise<boolean> => (await survivor.metric('awx_policy_queue_jobs')) === 0;
await until('the first sweep', queueIsEmpty);

const [dice, choices] = [new Random(20_270_101), new Random(20_270_102)];
let failedCalls = 0;
github.faultFor = () => {
  const fault = dice.chance(FAILURE_RATE) ? FAULTS[failedCalls++ % FAULTS.length] : undefined;
  return { ...fault, until: sleep(LATENCY_MS) };
};
let peakBytes = 0;
const sampler = setInterval(async () => {
  for (const replica of [survivor, victim]) {
    const bytes = await replica.metric('process_resident_memory_bytes').catch(() => 0);
    peakBytes = Math.max(peakBytes, bytes);
  }
}, 500);

const tracked: Tracked[] = [];
/** The right conclusion for each commit. */
const expected = new Map<string, string>();
const started = Date.now();
for (let push = 0; push < PUSHES; push++) {
  await sleep(started + (push * 1000) / PUSHES_PER_SECOND - Date.now());
  if (push === PUSHES / 2) await victim.stop('SIGKILL');
  const isBroken = choices.chance(0.5);
  const replicas = 2 + (push % 7);
  const changes = { 'awx.yaml': awx(`web_replicas: ${isBroken ? `"${replicas}"` : replicas} # push ${push}`) };
  if (push < PULLS) {
    const repository = repositories[push % INSTALLATIONS] as Repository;
    tracked.push({ repository, pull: repository.open(changes) });
  }
  const { repository, pull } = tracked[push < PULLS ? push : choices.below(PULLS)] as Tracked;
  if (push >= PULLS) repository.push(pull, changes);
  expected.set(pull.head, isBroken ? 'failure' : 'success');
}
const lastPush = Date.now();
await until('the queue to empty', () => sleep(250).then(queueIsEmpty), 600_000);
const drainSeconds = (Date.now() - lastPush) / 1000;
// A webhook that was on its way to the killed replica is lost, and left to the sweep.
const emptied = Date.now();
await until(
  'a sweep',
  () => github.requests.findLast(({ route, at }) => route === 'installations' && at > emptied),
  90_000,
);
await until('the queue to empty', () => sleep(250).then(queueIsEmpty), 600_000);
clearInterval(sampler);

const runs = repositories.flatMap((each) => each.runs);
const isRight = ({ repository, pull }: Tracked): boolean => {
  const run = repository.check(pull);
  const open = pull.comments.filter(({ isMinimized }) => !isMinimized);
  const wanted = expected.get(pull.head);
  // A failure must be the verdict on the change, not a review that gave up.
  return (
    run?.conclusion === wanted &&
    (wanted === 'success' ? !open.length : run?.output.title === '1 error' && open.length > 0)
  );
};
const duplicates = ({ pull }: Tracked): number =>
  repeats(pull.reviews.map(({ commit }) => commit)) +
  repeats(pull.comments.filter(({ isMinimized }) => !isMinimized).map(({ path }) => path));
const answerTimes = github.deliveries.flatMap(({ status, ms = 0 }) => (status === 200 ? [ms] : []));
const mustBeZero = {
  'Heads with a wrong verdict or wrong comments': tracked.filter((each) => !isRight(each)).length,
  'Broken commits that ever passed': runs.filter(
    (run) => run.conclusion === 'success' && expected.get(run.head) !== 'success',
  ).length,
  'Runs left in progress': runs.filter(({ conclusion }) => !conclusion).length,
  'Duplicated reviews or comments': tracked.reduce((sum, each) => sum + duplicates(each), 0),
};
const [p99, peakMib] = [percentile(answerTimes, 0.99), peakBytes / 2 ** 20];
const figures = {
  'Webhooks answered': `${answerTimes.length} of ${PUSHES}`,
  'API calls': `${github.requests.length}, of which ${failedCalls} failed`,
  ...mustBeZero,
  'Webhook answer, median': `${percentile(answerTimes, 0.5).toFixed(1)} ms`,
  'Webhook answer, 99th percentile': `${p99.toFixed(1)} ms (target: ${TARGET.webhookMs})`,
  'Peak resident memory of a replica': `${peakMib.toFixed(0)} MiB (target: ${TARGET.residentMib})`,
  'Last push to empty queue': `${drainSeconds.toFixed(1)} s`,
  'CPU time of the surviving replica': `${(await survivor.metric('process_cpu_seconds_total')).toFixed(1)} s`,
  Machine: `${availableParallelism()} cores, load average ${loadavg()[0]?.toFixed(1)}, Node ${process.versions.node}`,
};
for (const [name, value] of Object.entries(figures)) console.log(`${name.padEnd(46)}${value}`);

await survivor.stop('SIGTERM');
await redis.stop();
stopGitHub();
const isMet = !Object.values(mustBeZero).some(Boolean) && p99 <= TARGET.webhookMs && peakMib <= TARGET.residentMib;
process.exitCode = isMet ? 0 : 1;
