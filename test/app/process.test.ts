// The built commands, as child processes, against the stand-in on loopback.
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { afterAll, afterEach, beforeEach, describe, expect, test } from 'vitest';
import { GitHub } from '../../scripts/stand-in/github.ts';
import { BIN, Child, Replica } from '../../scripts/stand-in/processes.ts';
import { serveOnLoopback } from '../../scripts/stand-in/server.ts';
import { EVENTS, PERMISSIONS } from '../../src/app/permissions.ts';
import { settingsOf } from '../../src/app/settings.ts';
import { awx, BROKEN, CLEAN, fail, hold, newRepository, until } from './stage.ts';

const folder = mkdtempSync(join(tmpdir(), 'awx-policy-app-'));
let github: GitHub;
let cleanUps: (() => unknown)[];

beforeEach(async () => {
  github = new GitHub();
  cleanUps = [await serveOnLoopback(github)];
});
afterEach(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));
afterAll(() => rmSync(folder, { recursive: true }));

function stoppedLater(child) {
  cleanUps.push(() => child.stop());
  return child;
}
const command = (args, env) => stoppedLater(new Child(process.execPath, [BIN, ...args], env));
const replica = async (env?) => stoppedLater(await Replica.start(github, env));

describe('serve', () => {
  test('after kill -9 in mid-review, a restart completes the same run and repeats no comment', async () => {
    const repository = newRepository(github);
    const first = await replica();
    const reading = hold(github, 'compare');
    const overtaken = repository.open(CLEAN);
    await reading.reached();
    const posting = hold(github, 'createReview', { afterwards: true });
    const pull = repository.open(BROKEN);
    await posting.reached();
    await first.stop('SIGKILL');
    repository.push(overtaken, { 'README.md': 'Hello\n' });
    await replica();
    await until('every run', () => repository.runs.length === 3 && repository.runs.every((run) => run.conclusion));
    expect(repository.runs.map(({ conclusion }) => conclusion)).toEqual(['cancelled', 'failure', 'success']);
    expect(pull.reviews).toHaveLength(1);
  });

  test('SIGTERM lets a review finish, and the log is JSON free of manifests and credentials', async () => {
    const repository = newRepository(github);
    const app = await replica({ LOG_LEVEL: 'trace', SHUTDOWN_SECONDS: '30' });
    fail(github, 'createReview', { status: 422, body: { message: 'Refused manifest-text' } });
    const reading = hold(github, 'compare');
    const pull = repository.open({ 'awx.yaml': awx('web_replicas: manifest-text') });
    await reading.reached();
    await github.deliver({ guid: 'forged', event: 'pull_request', payload: { action: 'manifest-text' } }, 'wrong');
    const ended = app.stop('SIGTERM');
    await app.says(/stopping/);
    reading.release();
    expect(await ended).toBe(0);
    expect(repository.check(pull).output.title).toBe('1 error');
    const lines = app.output
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines).toContainEqual(expect.objectContaining({ level: 'info', outcome: 'failure', repo: 'platform' }));
    for (const secret of ['manifest-text', github.webhookSecret, ...github.tokens.keys()]) {
      expect(app.output).not.toContain(secret);
    }
  });

  test.each([
    ['a key that GitHub refuses', () => ({ APP_ID: '1' }), /APP_ID with this PRIVATE_KEY/],
    [
      'a missing permission',
      () => void Object.assign(github.grant.permissions, { checks: 'read' }),
      /lacks checks: write/,
    ],
    ['a port in use', () => ({ PORT: new URL(github.origin).port }), /EADDRINUSE.*HOST or PORT/],
    ['something else than Redis', () => ({ REDIS_URL: github.origin.replace('http', 'redis') }), /REDIS_URL/],
  ])('refuses to start with %s', async (_, arrange, message) => {
    const app = command(['serve'], { ...github.environment, ...arrange() });
    expect(await app.ended).toBe(2);
    expect(app.output).toMatch(message);
  });
});

describe('review', () => {
  const READ_ONLY = { contents: 'read', pull_requests: 'read' };

  async function review(repository, target, { args = [], permissions = undefined, env = {} } = {}) {
    const GITHUB_TOKEN = github.issueToken(repository.installation, permissions);
    const name = `${repository.owner}/${repository.name}#${target}`;
    const child = command(['review', name, ...args], {
      GITHUB_TOKEN,
      GITHUB_API_URL: `${github.origin}/api/v3`,
      ...env,
    });
    return { status: await child.ended, output: child.output };
  }

  test('posts what the App would, once, and marks it when it is fixed', async () => {
    const repository = newRepository(github);
    const pull = repository.open(BROKEN);
    expect([(await review(repository, 1)).status, (await review(repository, 1)).status]).toEqual([1, 1]);
    expect(repository.check(pull)).toMatchObject({ conclusion: 'failure', actions: [] });
    repository.applySuggestions(pull, pull.comments);
    expect((await review(repository, 1)).status).toBe(0);
    expect(pull.comments).toMatchObject([{ isMinimized: true }]);
  });

  test('with a read-only token, the exit status, annotations and job summary give the verdict', async () => {
    const repository = newRepository(github);
    repository.open(BROKEN);
    const env = { GITHUB_STEP_SUMMARY: join(folder, 'summary.md') };
    const { status, output } = await review(repository, 1, { permissions: READ_ONLY, env });
    expect([status, output]).toEqual([1, expect.stringMatching(/^::error file=awx.yaml,line=6/m)]);
    expect(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')).toContain('Blocked');
  });

  test('a dry run prints the summary and writes nothing', async () => {
    const repository = newRepository(github);
    const pull = repository.open(BROKEN);
    expect(await review(repository, 1, { args: ['--dry-run'] })).toEqual({
      status: 1,
      output: expect.stringContaining('## Blocked'),
    });
    expect([repository.runs, pull.reviews]).toEqual([[], []]);
  });

  test('exits 2 when it reaches no verdict', async () => {
    const repository = newRepository(github);
    const pull = repository.open(CLEAN);
    fail(github, 'tree', { status: 404 });
    const results = await Promise.all([1, 7, 'x'].map((target) => review(repository, target)));
    expect(results).toEqual(
      ['was not read', 'Check that', 'OWNER/REPO#NUMBER'].map((text) => ({
        status: 2,
        output: expect.stringContaining(text),
      })),
    );
    expect(repository.check(pull).conclusion).toBe('failure');
  });
});

describe('register', () => {
  async function begin(file) {
    const { GHE_HOST, GHE_PROTOCOL } = github.environment;
    const args = ['register', '--url', 'https://bot.example.com/', '--org', 'acme', '--out', file];
    const child = command(args, { GHE_HOST, GHE_PROTOCOL });
    const [start, origin, state] = await child.says(/(http:\S+)\/\?state=(\S+)/);
    return { child, start, origin, state };
  }

  test('sends app.yml to GitHub and saves variables that `serve` takes', async () => {
    const file = join(folder, 'app.env');
    const { child, start, origin, state } = await begin(file);
    const form = (await (await fetch(start)).text()).replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
    expect(form).toContain(`action="${github.origin}/organizations/acme/settings/apps/new?state=${state}"`);
    const manifest = JSON.parse(/value="(.*)">/.exec(form)[1]);
    expect(manifest).toMatchObject({
      public: false,
      hook_attributes: { url: 'https://bot.example.com/api/github/webhooks' },
    });
    expect([manifest.default_permissions, manifest.default_events]).toEqual([PERMISSIONS, EVENTS]);

    expect((await fetch(`${origin}/created?code=${github.manifestCode}&state=guess`)).status).toBe(404);
    await fetch(`${manifest.redirect_url}?code=${github.manifestCode}&state=${state}`);
    expect(await child.ended).toBe(0);
    const saved = settingsOf(parseEnv(readFileSync(file, 'utf8')));
    expect(saved).toMatchObject({
      appId: github.appId,
      webhookSecret: github.webhookSecret,
      apiUrl: `${github.origin}/api/v3`,
    });
    expect(statSync(file).mode & 0o077).toBe(0);
    expect(child.output).not.toContain(github.webhookSecret);
  });

  test('leaves no file after a refusal, and never overwrites one', async () => {
    const file = join(folder, 'refused.env');
    const { child, origin, state } = await begin(file);
    await fetch(`${origin}/created?code=stale&state=${state}`);
    expect([await child.ended, existsSync(file)]).toEqual([2, false]);
    writeFileSync(file, 'KEEP=1\n');
    await expect(begin(file)).rejects.toThrow('exists already');
    expect(readFileSync(file, 'utf8')).toBe('KEEP=1\n');
  });
});
