import { describe, expect, test } from 'vitest';
import { WEBHOOK_PATH } from '../../src/app/settings.ts';
import { BROKEN, CLEAN, SITE, until, useStage } from './stage.ts';

const stage = useStage({ CONCURRENCY: '4' });
const { github } = stage;
const conclusions = (runs) => runs.map(({ conclusion }) => conclusion);

describe('when GitHub misbehaves', () => {
  const FAULTS = {
    'a 502': { status: 502 },
    'a cut-off body': { cut: true },
    'an empty success': { status: 200, body: '' },
  };
  const cases = ['compare', 'tree', 'Blobs'].flatMap((route) => Object.keys(FAULTS).map((fault) => [route, fault]));

  test.each(cases)('%s with %s fails the check, and Re-run recovers', async (route, fault) => {
    const repository = stage.repository();
    const outage = stage.fail(route, FAULTS[fault]);
    const pull = repository.open(CLEAN);
    expect(await stage.verdict(repository, pull)).toBe('failure');
    expect(repository.check(pull)).toMatchObject({ output: { title: 'The review could not finish' }, actions: [] });
    outage.heal();
    repository.rerun(repository.check(pull));
    expect(await stage.verdict(repository, pull)).toBe('success');
  });

  test('a file that fails in the middle of the evaluation fails the check', async () => {
    const kustomization = SITE['kustomization.yaml'].replace('awx.yaml', 'awx.yaml\n  - more.manifest');
    const repository = stage.repository({ 'kustomization.yaml': kustomization, 'more.manifest': '# Empty.\n' });
    let batches = 0;
    stage.fail(({ route }) => route === 'Blobs' && ++batches > 1, { status: 502 });
    expect(await stage.verdict(repository, repository.open(CLEAN))).toBe('failure');
  });

  test('a truncated tree is walked to its end', async () => {
    const nested = Object.entries(SITE).map(([path, text]) => [`z/z/${path}`, text]);
    const repository = stage.repository({
      'awx.yaml': null,
      'kustomization.yaml': null,
      'a.md': 'a',
      ...Object.fromEntries(nested),
    });
    github.treeLimit = 1;
    const pull = repository.open({ 'z/z/awx.yaml': BROKEN['awx.yaml'] });
    expect(await stage.verdict(repository, pull)).toBe('failure');
    expect(pull.comments).toHaveLength(1);
  });

  test('a run that was created despite a 502 is the one that is completed', async () => {
    const repository = stage.repository();
    stage.fail('createRun', { status: 502, afterwards: true }, 1);
    await stage.verdict(repository, repository.open(CLEAN));
    expect(conclusions(repository.runs)).toEqual(['success']);
  });

  test('a run that could not be completed is taken over by the next try', async () => {
    const repository = stage.repository();
    stage.fail('updateRun', { status: 502 }, 12);
    const pull = repository.open(BROKEN);
    await until('a verdict', () => repository.check(pull)?.conclusion);
    expect([conclusions(repository.runs), pull.reviews.length]).toEqual([['failure'], 1]);
  });

  test('refused annotations do not cost the verdict', async () => {
    const repository = stage.repository();
    stage.fail(({ route, body }) => route === 'createReview' || body.includes('annotation_level'), { status: 422 });
    const pull = repository.open(BROKEN);
    await stage.idle();
    expect(repository.check(pull).output.title).toBe('1 error');
  });

  test('an old pass is withdrawn when a retargeted pull request cannot be read', async () => {
    const repository = stage.repository();
    repository.commit('other', {});
    const pull = repository.open(CLEAN);
    await stage.idle();
    stage.fail('Pull', { status: 502 }, 6);
    repository.retarget(pull, 'other');
    await until('recovery', () => repository.runs[2]?.conclusion);
    expect(conclusions(repository.runs)).toEqual(['success', 'failure', 'success']);
  });

  test.each([
    ['waited for', 1],
    ['come back to', 2],
  ])('a rate limit is %s, while other installations go on', async (_, seconds) => {
    const [limited, other] = [stage.repository(), stage.repository()];
    const isLimited = ({ route, installation }) => route === 'createReview' && installation === limited.installation;
    const limit = stage.fail(isLimited, { status: 403, headers: { 'retry-after': `${seconds}` } }, 1);
    const pull = limited.open(BROKEN);
    await until('the limit', () => limit.hits);
    const [refused] = stage.requestsOf(limited).filter(isLimited);
    const elsewhere = other.open(CLEAN);
    await until('both verdicts', () => limited.check(pull)?.conclusion && other.check(elsewhere)?.conclusion);
    const next = stage.requestsOf(limited)[stage.requestsOf(limited).indexOf(refused) + 1];
    expect(next.at - refused.at).toBeGreaterThanOrEqual(seconds * 1000);
    expect([conclusions(limited.runs), pull.reviews.length]).toEqual([['failure'], 1]);
  });

  test('an installation whose reviews hang does not hold up another', async () => {
    const [stuck, other] = [stage.repository(), stage.repository()];
    const holds = Array.from({ length: 6 }, () =>
      stage.hold((each) => each.route === 'compare' && each.installation === stuck.installation),
    );
    for (const _ of holds) stuck.open(CLEAN);
    await until('the first reviews', () => stuck.runs.length === 2);
    const pull = other.open(CLEAN);
    expect(await until('a verdict', () => other.check(pull)?.conclusion)).toBe('success');
    expect(conclusions(stuck.runs)).toEqual([undefined, undefined]);
    for (const { release } of holds) release();
    await stage.idle();
    expect(conclusions(stuck.runs)).toEqual(Array(6).fill('success'));
  });
});

describe('the server', () => {
  test.each(['wrong', 'development'])('refuses a webhook signed with "%s"', async (secret) => {
    const repository = stage.repository();
    const payload = { action: 'created', installation: { id: repository.installation } };
    expect(await github.deliver({ guid: secret, event: 'installation', payload }, secret)).toBe(400);
    await stage.idle();
    expect(stage.requestsOf(repository)).toEqual([]);
  });

  test('refuses an oversized body, and serves nothing but its three paths', async () => {
    const post = await fetch(stage.url(WEBHOOK_PATH), { method: 'POST', body: 'x'.repeat(6 * 2 ** 20) });
    const others = await Promise.all(['/healthz', '/probot', '/'].map((path) => fetch(stage.url(path))));
    expect([post, ...others].map(({ status }) => status)).toEqual([413, 200, 404, 404]);
  });

  test('counts webhooks, jobs and requests without naming a repository', async () => {
    const repository = stage.repository();
    await stage.verdict(repository, repository.open(CLEAN));
    const metrics = await (await fetch(stage.url('/metrics'))).text();
    expect(metrics).toMatch(/^awx_policy_job_duration_seconds_count\{kind="pull",outcome="success"\} [1-9]/m);
    expect(metrics).toMatch(/^awx_policy_webhook_duration_seconds_count\{status="200"\} [1-9]/m);
    expect(metrics).toMatch(/^awx_policy_github_requests_total\{status="200"\} [1-9]/m);
    expect(metrics).not.toContain(repository.owner);
  });
});

describe('across restarts', () => {
  test('a stop closes the open check, and the sweep at start makes up for all that was missed', async () => {
    const repository = stage.repository();
    const [done, toRerun] = [repository.open(CLEAN), repository.open(CLEAN)];
    await stage.idle();
    const reading = stage.hold('compare');
    const interrupted = repository.open(CLEAN);
    await reading.reached();
    await stage.stop();
    reading.release();
    expect(repository.check(interrupted).output.summary).toContain('stopped');

    const missed = repository.open(BROKEN);
    repository.runs.push({ ...repository.check(done), id: github.nextId(), appId: 1, head: missed.head });
    const group = repository.enqueue(done);
    repository.rerun(repository.check(toRerun));
    await stage.start();
    await stage.idle();
    expect([done, toRerun, interrupted, missed, group].map((each) => conclusions(repository.runsOn(each)))).toEqual([
      ['success'],
      ['success', 'success'],
      ['failure', 'success'],
      ['failure'],
      ['success'],
    ]);
  });

  test('sweeps come at intervals, and a review past its deadline fails', async () => {
    await stage.stop();
    await stage.start({ sweepMs: 200, jobMs: 2000 });
    await stage.idle();
    const repository = stage.repository();
    github.webhookUrls = [];
    const reading = stage.hold('compare');
    repository.open(CLEAN);
    await until('a verdict', () => repository.runs[0]?.conclusion);
    reading.release();
    expect(repository.runs[0]).toMatchObject({
      conclusion: 'failure',
      output: { summary: expect.stringContaining('ran out of time') },
    });
  });
});
