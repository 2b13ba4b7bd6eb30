import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, test } from 'vitest';
import { GitHub } from '../../scripts/stand-in/github.ts';
import { Redis, Replica } from '../../scripts/stand-in/processes.ts';
import { serveOnLoopback } from '../../scripts/stand-in/server.ts';
import { RedisQueue } from '../../src/app/queue/redis.ts';
import { BROKEN, CLEAN, hold, newRepository, until } from './stage.ts';

const log = { debug() {}, info() {}, warn() {}, error() {} };
const cleanUps = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

async function started(child) {
  cleanUps.push(async () => (await child).stop());
  return child;
}

describe.skipIf(!Redis.isInstalled())('on Redis', () => {
  const job = (installation, pull, more = {}) => ({ v: 1, kind: 'pull', installation, repositoryId: 1, pull, ...more });

  async function twoQueues(handle) {
    const { url } = await started(Redis.start());
    const connect = () => RedisQueue.connect(handle, { url, name: 'test', concurrency: 2, lockMs: 30_000, log });
    const queues = [await connect(), await connect()];
    cleanUps.push(() => Promise.all(queues.map((queue) => queue.close(0))));
    return queues;
  }

  test('one pull request has one job at a time, and no request that arrives meanwhile is lost', async () => {
    const seen = [];
    let [running, most] = [0, 0];
    const queues = await twoQueues(async ({ head, clicks = [] }) => {
      most = Math.max(most, ++running);
      await sleep(30);
      seen.push({ head, clicks });
      running--;
    });
    for (let n = 0; n < 40; n++) {
      await queues[n % 2].add(job(1, 1, { head: `${n}`, clicks: [{ runId: n }] }));
      await sleep(3);
    }
    await until('the queue to empty', async () => (await queues[0].size()) === 0);
    expect([most, seen.at(-1).head]).toEqual([1, '39']);
    expect(seen.flatMap(({ clicks }) => clicks.map(({ runId }) => runId))).toEqual([...Array(40).keys()]);
  });

  test('a backlog of jobs that never end does not starve another installation', async () => {
    const begun = [];
    const [queue] = await twoQueues(async ({ installation }, signal) => {
      begun.push(installation);
      if (installation === 1) await sleep(60_000, undefined, { signal }).catch(() => {});
    });
    for (let pull = 1; pull <= 50; pull++) await queue.add(job(1, pull));
    await until('both replicas to be at work', () => begun.length === 2);
    await queue.add(job(2, 1), 20);
    await until('the other installation', () => begun.includes(2));
    expect(begun).toEqual([1, 1, 2]);
  });

  test('only one replica gets each sweep', async () => {
    const queues = await twoQueues(async () => {});
    expect((await Promise.all(queues.map((queue) => queue.claimSweep(60_000)))).sort()).toEqual([false, true]);
  });

  test('reviews survive the death of a replica, a handover on SIGTERM and the death of Redis', async () => {
    const github = new GitHub();
    cleanUps.push(await serveOnLoopback(github));
    const repository = newRepository(github);
    const redis = await started(Redis.start());
    const env = { REDIS_URL: redis.url, LOCK_SECONDS: '4', SHUTDOWN_SECONDS: '0' };
    const verdict = (pull) => until('a verdict', () => repository.check(pull)?.conclusion, 60_000);

    /** Ends the replica that is posting a review, once another has joined it and swept. */
    async function interrupt(victim, signal) {
      const posting = hold(github, 'createReview', { afterwards: true });
      const swept = github.requests.length;
      const pull = repository.open(BROKEN);
      await posting.reached();
      const heir = await started(Replica.start(github, env));
      await until('its sweep', () => github.requests.slice(swept).some(({ route }) => route === 'branches'));
      await victim.stop(signal);
      expect(await verdict(pull)).toBe('failure');
      expect([repository.runsOn(pull).length, pull.reviews.length]).toEqual([1, 1]);
      return heir;
    }
    await interrupt(await interrupt(await started(Replica.start(github, env)), 'SIGKILL'), 'SIGTERM');

    await started(Replica.start(github, env));
    const posting = hold(github, 'createReview', { afterwards: true });
    const inReview = repository.open(BROKEN);
    await posting.reached();
    await redis.stop();
    const meanwhile = repository.open(CLEAN);
    expect(await until('an answer', () => github.deliveries.at(-1).status)).toBe(200);
    await started(Redis.start(redis.url));
    expect([await verdict(inReview), await verdict(meanwhile)]).toEqual(['failure', 'success']);
    expect([repository.runsOn(inReview).length, inReview.reviews.length]).toEqual([1, 1]);
  }, 180_000);
});
