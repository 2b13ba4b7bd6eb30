import { setImmediate as tick } from 'node:timers/promises';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { GitHub } from '../../scripts/stand-in/github.ts';
import { Evaluator } from '../../src/app/evaluation/evaluator.ts';
import { FairShare } from '../../src/app/fair-share.ts';
import { describeError } from '../../src/app/log.ts';
import { LocalQueue } from '../../src/app/queue/local.ts';
import { settingsOf } from '../../src/app/settings.ts';

describe('settings', () => {
  const { privateKey } = new GitHub();
  const VALID = { APP_ID: '7', PRIVATE_KEY: privateKey, WEBHOOK_SECRET: 'f00d' };

  test.each([
    ['WEBHOOK_SECRET', undefined],
    ['WEBHOOK_SECRET', ''],
    ['WEBHOOK_SECRET', 'development'],
    ['APP_ID', undefined],
    ['APP_ID', 'Iv1.abc'],
    ['PRIVATE_KEY', undefined],
    ['PRIVATE_KEY', privateKey.slice(0, 400)],
    ['GHE_HOST', 'https://github.example.com'],
    ['REDIS_URL', 'redis:6379'],
    ['PORT', '70000'],
    ['LOG_LEVEL', 'loud'],
  ])('a bad %s is named (%#)', (name, value) => {
    expect(() => settingsOf({ ...VALID, [name]: value })).toThrow(name);
  });

  test('the key may be escaped, in base64 or with CRLF', () => {
    const forms = [privateKey.replaceAll('\n', '\\n'), btoa(privateKey), privateKey.replaceAll('\n', '\r\n')];
    for (const PRIVATE_KEY of forms) expect(settingsOf({ ...VALID, PRIVATE_KEY })).toEqual(settingsOf(VALID));
  });

  test('GHE_HOST chooses the API', () => {
    expect(settingsOf(VALID).apiUrl).toBe('https://api.github.com');
    expect(settingsOf({ ...VALID, GHE_HOST: 'git.example.com' }).apiUrl).toBe('https://git.example.com/api/v3');
  });
});

describe('scheduling', () => {
  test("a newcomer's turn comes before another owner's backlog", async () => {
    const share = new FairShare(1, 1);
    const order = [];
    await Promise.all([1, 1, 1, 1, 2].map((owner) => share.run(owner, () => tick().then(() => order.push(owner)))));
    expect(order.indexOf(2)).toBeLessThanOrEqual(2);
  });

  test('the local queue keeps its limits, and ends each pull request on its newest job', () => {
    const arrivals = fc.array(fc.tuple(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 4 }), fc.boolean()));
    const property = fc.property(arrivals, async (events) => {
      const running = [];
      const [newest, handled, breaches] = [{}, {}, []];
      const queue = new LocalQueue(async (job) => {
        const own = running.filter(({ installation }) => installation === job.installation);
        if (running.length >= 4 || own.length >= 2 || own.some(({ pull }) => pull === job.pull)) breaches.push(job);
        running.push(job);
        await tick().then(tick);
        running.splice(running.indexOf(job), 1);
        handled[`${job.installation}/${job.pull}`] = job.head;
      }, 4);
      for (const [head, [installation, pull, pauses]] of events.entries()) {
        newest[`${installation}/${pull}`] = head;
        await queue.add({ v: 1, kind: 'pull', installation, repositoryId: 1, pull, head });
        if (pauses) await tick();
      }
      await queue.close(60_000);
      expect([breaches, handled]).toEqual([[], newest]);
    });
    return fc.assert(property, { seed: 6, numRuns: 60 });
  });
});

describe('the evaluator', () => {
  /** Its threads run each task as code. */
  function evaluatorWith(limits) {
    const script = `import { parentPort as port } from 'node:worker_threads'; port.on('message', (task) => port.postMessage({ review: eval(task) }));`;
    return new Evaluator(limits, new URL(`data:text/javascript,${encodeURIComponent(script)}`));
  }

  async function outcomes(limits, ...tasks) {
    const evaluator = evaluatorWith(limits);
    const results = [];
    for (const task of tasks) {
      results.push(await evaluator.evaluate(1, task, {}, new AbortController().signal).catch((error) => error.message));
    }
    await evaluator.close();
    return results;
  }

  test('an endless evaluation does not hold up the next, and stops when its job does', async () => {
    const evaluator = evaluatorWith({ seconds: 600, memoryMib: 64 });
    const job = new AbortController();
    const endless = evaluator.evaluate(
      1,
      'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)',
      {},
      job.signal,
    );
    expect(await evaluator.evaluate(1, '1', {}, job.signal)).toBe(1);
    job.abort(new Error('enough'));
    await expect(endless).rejects.toThrow('enough');
    await evaluator.close();
  });

  test('ends an evaluation at its deadline, and goes on with a new thread', async () => {
    const results = await outcomes(
      { seconds: 2, memoryMib: 64 },
      'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)',
      '1',
    );
    expect(results).toEqual([expect.stringContaining('more than 2 s'), 1]);
  });

  test('ends an evaluation at its memory cap, and goes on with a new thread', async () => {
    const results = await outcomes({ seconds: 50, memoryMib: 32 }, 'for (let list; ; ) list = { list }', '1');
    expect(results).toEqual([expect.stringContaining('more than 32 MiB'), 1]);
  });

  test("hides the App's variables from the thread", async () => {
    process.env.AWX_POLICY_TEST_SECRET = 'x';
    const [names] = await outcomes({ seconds: 50, memoryMib: 64 }, 'Object.keys(process.env)');
    expect(names).toContain('PATH');
    expect(names).not.toContain('AWX_POLICY_TEST_SECRET');
  });
});

test("an unknown error's message, which can quote a manifest, is not logged", () => {
  const described = describeError(new TypeError('bad value\n    at password: hunter2'));
  expect(described.stack[0]).toContain('parts.test.ts');
  expect(JSON.stringify(described)).not.toContain('hunter2');
});
