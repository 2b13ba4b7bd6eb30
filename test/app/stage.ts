// The App in this process, with nock between it and the stand-in for GitHub.
import { Readable } from 'node:stream';
import nock from 'nock';
import { afterAll, afterEach, beforeAll } from 'vitest';
import { GitHub } from '../../scripts/stand-in/github.ts';
import { until } from '../../scripts/stand-in/processes.ts';
import { respond } from '../../scripts/stand-in/server.ts';
import { awx, SITE } from '../../scripts/stand-in/site.ts';
import { start } from '../../src/app/application.ts';
import { settingsOf, WEBHOOK_PATH } from '../../src/app/settings.ts';

export { awx, SITE, until };
export const CLEAN = { 'awx.yaml': awx('web_replicas: 3') };
export const BROKEN = { 'awx.yaml': awx('web_replicas: "2"') };
const WORKER = new URL('../../dist/worker.js', import.meta.url);

/** Makes a route fail, and counts how often it has. */
export function fail(github, route, fault, times = Number.POSITIVE_INFINITY) {
  const earlier = github.faultFor;
  const state = { hits: 0, heal: () => Object.assign(state, { times: 0 }), times };
  const matches = typeof route === 'string' ? (request) => request.route === route : route;
  github.faultFor = (request) =>
    matches(request) && state.hits < state.times && ++state.hits ? fault : earlier(request);
  return state;
}

/** Holds one request to a route until `release` is called. */
export function hold(github, route, more = {}) {
  const gate = { release: () => {} };
  const fault = fail(
    github,
    route,
    { ...more, until: new Promise((resolve) => Object.assign(gate, { release: resolve })) },
    1,
  );
  return { ...gate, reached: () => until(`a request to ${route}`, () => fault.hits) };
}

/** A repository with one AWX, in an installation of its own. */
export function newRepository(github, files = {}) {
  const installation = github.nextId();
  const repository = github.createRepository(`team-${installation}`, 'platform', installation);
  repository.commit('main', { ...SITE, ...files });
  return repository;
}

async function* cutOff(bytes) {
  yield bytes;
  throw new Error('connection reset');
}

function intercept(github) {
  // nock answers here and nothing listens. The port must be one that fetch allows.
  github.origin = 'http://127.0.0.1:2';
  for (const method of ['GET', 'POST', 'PATCH']) {
    nock(github.origin)
      .persist()
      .intercept(/.*/, method)
      .reply(async (request) => {
        const reply = await respond(github, {
          method,
          url: request.url.slice(github.origin.length),
          authorization: request.headers.get('authorization') ?? undefined,
          body: await request.text(),
        });
        return [reply.status, reply.cut ? Readable.from(cutOff(reply.body)) : reply.body, reply.headers];
      });
  }
}

/** One App serves a whole test file, since starting it takes longer than a test. */
export function useStage(env = {}) {
  const github = new GitHub();
  let app: Awaited<ReturnType<typeof start>> | undefined;

  const stage = {
    github,
    repository: (files?) => newRepository(github, files),
    fail: (route, fault, times?) => fail(github, route, fault, times),
    hold: (route, more?) => hold(github, route, more),
    url: (path) => `http://127.0.0.1:${app?.port}${path}`,
    requestsOf: ({ installation }) => github.requests.filter((request) => request.installation === installation),

    async start(overrides = {}) {
      app = await start({
        ...settingsOf({ ...github.environment, LOG_LEVEL: 'fatal', SHUTDOWN_SECONDS: '0', ...env }),
        patience: { retryMs: 2, pauseMs: 1500, postGapMs: 0 },
        workerScript: WORKER,
        ...overrides,
      });
      nock.enableNetConnect(`127.0.0.1:${app.port}`);
      github.webhookUrls = [stage.url(WEBHOOK_PATH)];
    },

    async stop() {
      github.webhookUrls = [];
      await app?.stop();
    },

    /** Waits until every webhook is answered and every job is done. */
    async idle() {
      await until('webhooks', () => github.deliveries.every(({ status }) => status !== undefined));
      await until('jobs', async () =>
        /^awx_policy_queue_jobs 0$/m.test(await (await fetch(stage.url('/metrics'))).text()),
      );
    },

    /** The conclusion that decides, once nothing more happens. */
    async verdict(repository, target) {
      await stage.idle();
      return repository.check(target)?.conclusion;
    },
  };

  beforeAll(async () => {
    nock.disableNetConnect();
    intercept(github);
    await stage.start();
    await stage.idle();
  });
  afterEach(() => {
    Object.assign(github, { faultFor: () => undefined, treeLimit: 100_000 });
    github.repositories.length = 0;
    github.deliveries.length = 0;
  });
  afterAll(async () => {
    await stage.stop();
    nock.cleanAll();
    nock.enableNetConnect();
  });
  return stage;
}
