import { Octokit } from '@octokit/rest';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { GitHub } from '../../scripts/stand-in/github.ts';
import { serveOnLoopback } from '../../scripts/stand-in/server.ts';
import { Api, accountOf } from '../../src/github/api.ts';
import { BlobReader } from '../../src/github/blobs.ts';
import { ObjectCache } from '../../src/github/cache.ts';
import { RateLimited, wholeFetch } from '../../src/github/transport.ts';
import { listFiles } from '../../src/github/trees.ts';

let github: GitHub;
let stop: () => void;
beforeEach(async () => {
  github = new GitHub();
  stop = await serveOnLoopback(github);
});
afterEach(() => stop());

/** Commits the files and reads them back through the API. */
async function readBack(files) {
  const commit = github.createRepository('acme', 'platform', 1).commit('main', files);
  const log = { debug() {}, info() {}, warn() {}, error() {} };
  const client = new Octokit({
    auth: github.issueToken(1),
    baseUrl: `${github.origin}/api/v3`,
    request: { fetch: wholeFetch },
    log,
  });
  const api = new Api(accountOf(client, { retryMs: 1, pauseMs: 100, postGapMs: 0 }), new AbortController().signal);
  const [repository, cache] = [{ owner: 'acme', repo: 'platform' }, new ObjectCache(1000)];
  const listed = await listFiles(api, repository, commit, cache.scope('trees'));
  const texts = await new BlobReader(api, repository, cache.scope('blobs')).read(listed);
  return Object.fromEntries(listed.map(({ path, id }) => [path, texts.get(id)]));
}
const count = (name) => github.requests.filter(({ route }) => route === name).length;
const many = (length) => Object.fromEntries(Array.from({ length }, (_, n) => [`${n}.yaml`, `n: ${n}\n`]));

test('files that GraphQL cuts, hides or changes are read whole through REST', async () => {
  const files = {
    long: 'x'.repeat(600_000),
    binary: 'a\0b',
    latin: Buffer.from('caf\xe9', 'latin1'),
    marked: '\uFEFFa\r\n',
    empty: '',
  };
  expect(await readBack(files)).toEqual({ ...files, latin: 'caf\uFFFD' });
  expect([count('Blobs'), count('blob')]).toEqual([1, 3]);
});

test('a text that does not match its id is never accepted', async () => {
  const lies = { Blobs: { data: { repository: { b0: { text: '' } } } }, blob: { content: '' } };
  github.faultFor = ({ route }) => lies[route] && { status: 200, body: lies[route] };
  await expect(readBack(many(1))).rejects.toThrow('no complete answer');
});

test('a batch that is too much for GitHub is split', async () => {
  github.faultFor = ({ body }) => (body.includes('b30:') ? { status: 502 } : undefined);
  expect(await readBack(many(250))).toEqual(many(250));
});

test('a connection that drops in mid-body is an error, not an empty answer', async () => {
  github.faultFor = () => ({ cut: true });
  await expect(wholeFetch(`${github.origin}/api/v3/app`, {})).rejects.toThrow();
});

test('a tree that nests itself without end is refused', async () => {
  const tree = ['a', 'b'].map((path) => ({ path, type: 'tree', sha: 'same' }));
  github.faultFor = () => ({ status: 200, body: { tree, truncated: github.requests.length % 2 === 1 } });
  await expect(readBack({})).rejects.toThrow('requests to list them');
  expect(count('tree')).toBe(4);
});

test('too much content is refused before it is fetched', async () => {
  const tree = Array.from({ length: 20 }, (_, n) => ({ path: `${n}`, type: 'blob', sha: `${n}`, size: 10 * 2 ** 20 }));
  github.faultFor = () => ({ status: 200, body: { tree } });
  await expect(readBack({})).rejects.toThrow('more than 128 MiB');
  expect(github.requests).toHaveLength(1);
});

test.each([
  ['retry-after', { status: 429, headers: { 'retry-after': '120' } }, 120],
  [
    'a spent quota',
    {
      status: 403,
      headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': `${Math.floor(Date.now() / 1000) + 3000}` },
    },
    2700,
  ],
  ['a bare secondary limit', { status: 403, body: { message: 'You have exceeded a secondary rate limit.' } }, 60],
  ['a limit under status 200', { status: 200, body: { errors: [{ type: 'RATE_LIMITED', message: '' }] } }, 60],
])('%s stops all requests for its time', async (_, fault, seconds) => {
  const started = Date.now();
  github.faultFor = ({ route }) => (route === 'Blobs' ? fault : undefined);
  const error = await readBack(many(1)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(RateLimited);
  expect(error.until).toBeGreaterThanOrEqual(started + seconds * 1000);
  expect(count('Blobs')).toBe(1);
});

test('a refusal is not retried', async () => {
  github.faultFor = () => ({ status: 403 });
  await expect(readBack(many(1))).rejects.toThrow('status 403');
  expect(github.requests).toHaveLength(1);
});

test('the cache drops what was used longest ago', () => {
  const scope = new ObjectCache(250).scope('s');
  for (const id of ['a', 'b']) scope.set(id, id, 100);
  scope.get('a');
  scope.set('c', 'c', 100);
  expect(['a', 'b', 'c'].map(scope.get)).toEqual(['a', undefined, 'c']);
});
