import { describe, expect, test } from 'vitest';
import { awx, BROKEN, CLEAN, SITE, until, useStage } from './stage.ts';

const stage = useStage();
const { github } = stage;
const CONFIG = '.github/awx-policy.yml';

describe('verdicts', () => {
  test('a clean change passes with its rendered diff, in silence and in few requests', async () => {
    const repository = stage.repository();
    const pull = repository.open(CLEAN);
    expect(await stage.verdict(repository, pull)).toBe('success');
    expect(repository.check(pull).output.summary).toMatch(/awx-web[\s\S]*replicas: 3/);
    expect(pull.reviews).toEqual([]);
    expect(stage.requestsOf(repository).length).toBeLessThanOrEqual(11);
  });

  test('an unrelated pull request still gets a passing check', async () => {
    const repository = stage.repository();
    const pull = repository.open({ 'README.md': '# Platform\n' });
    expect(await stage.verdict(repository, pull)).toBe('success');
    expect(pull.reviews).toEqual([]);
  });

  test('an error at the merge base does not block, even once the base branch has repaired it', async () => {
    const repository = stage.repository(BROKEN);
    const head = repository.commit('topic', { 'awx.yaml': `# A note.\n${BROKEN['awx.yaml']}` });
    repository.commit('main', CLEAN);
    expect(await stage.verdict(repository, repository.open(head))).toBe('success');
  });

  test("policy comes from the base branch's tip, never from the pull request", async () => {
    const repository = stage.repository();
    const pull = repository.open({ ...BROKEN, [CONFIG]: 'exclude: ["**"]\n' });
    expect(await stage.verdict(repository, pull)).toBe('failure');
    repository.commit('main', { [CONFIG]: 'exclude: ["**"]\n' });
    repository.rerun(repository.check(pull));
    expect(await stage.verdict(repository, pull)).toBe('success');
  });

  test('a file reached through a link is reviewed, and links that loop or leave the tree are not followed', async () => {
    const repository = stage.repository({
      'awx.yaml': { linkTo: 'shared/awx.yaml' },
      'shared/awx.yaml': SITE['awx.yaml'],
      'loop.yaml': { linkTo: 'loop.yaml' },
      'outside.yaml': { linkTo: '../../elsewhere.yaml' },
    });
    const pull = repository.open({ 'shared/awx.yaml': BROKEN['awx.yaml'] });
    expect(await stage.verdict(repository, pull)).toBe('failure');
    expect(pull.comments.map(({ path }) => path)).toEqual(['shared/awx.yaml']);
  });

  test('a file that was not fetched ahead is fetched when the review reads it', async () => {
    const kustomization = SITE['kustomization.yaml'].replace('awx.yaml', 'awx.manifest');
    const repository = stage.repository({
      'kustomization.yaml': kustomization,
      'awx.yaml': null,
      'awx.manifest': SITE['awx.yaml'],
    });
    const pull = repository.open({ 'awx.manifest': BROKEN['awx.yaml'] });
    expect(await stage.verdict(repository, pull)).toBe('failure');
    expect(repository.check(pull).output.title).toBe('1 error');
  });

  test('files that are read one by one do not cost a request each', async () => {
    const names = Array.from({ length: 30 }, (_, n) => `env/${n}.env`);
    const generator = `configMapGenerator:\n  - name: settings\n    envs: [${names}]\n`;
    const repository = stage.repository({
      ...Object.fromEntries(names.map((name, n) => [name, `KEY_${n}=1\n`])),
      'kustomization.yaml': SITE['kustomization.yaml'] + generator,
    });
    expect(await stage.verdict(repository, repository.open(CLEAN))).toBe('success');
    const batches = stage.requestsOf(repository).filter(({ route }) => route === 'Blobs');
    expect(batches.flatMap(({ body }) => body.match(/oid:/g)).length).toBeGreaterThan(30);
    expect(batches.length).toBeLessThanOrEqual(4);
  });

  test('an error past the 3,000 files that GitHub lists still blocks', async () => {
    const repository = stage.repository();
    const filler = Array.from({ length: 3001 }, (_, n) => [`a/${n}.txt`, 'x\n']);
    const pull = repository.open({ ...Object.fromEntries(filler), ...BROKEN });
    const listed = repository.files(pull);
    repository.files = () => listed;
    expect(await stage.verdict(repository, pull)).toBe('failure');
    expect(repository.check(pull).annotations.map(({ path }) => path)).toEqual(['awx.yaml']);
  });

  test('a file past the size limit fails the check by name, without being fetched', async () => {
    const repository = stage.repository();
    const pull = repository.open({ 'awx.yaml': `${CLEAN['awx.yaml']}#${'x'.repeat(17 * 2 ** 20)}\n` });
    repository.git.diff = () => [];
    expect(await stage.verdict(repository, pull)).toBe('failure');
    expect(repository.check(pull).output.summary).toContain('awx.yaml is larger than 16 MiB');
    expect(stage.requestsOf(repository).map(({ route }) => route)).not.toContain('blob');
  });

  test("one installation's files are not served to another from the cache", async () => {
    const [first, second] = [stage.repository(), stage.repository()];
    await stage.verdict(first, first.open(CLEAN));
    stage.fail('Blobs', { status: 403 });
    expect(await stage.verdict(first, first.open(CLEAN))).toBe('success');
    expect(await stage.verdict(second, second.open(CLEAN))).toBe('failure');
  });
});

describe('events', () => {
  test('a redelivery repeats nothing, whatever the event', async () => {
    const repository = stage.repository();
    const pull = repository.open(BROKEN);
    await stage.idle();
    repository.rerun(repository.check(pull));
    await stage.idle();
    for (const delivery of [...github.deliveries]) await github.deliver(delivery);
    await stage.idle();
    expect(repository.runsOn(pull)).toHaveLength(2);
    expect(pull.reviews).toHaveLength(1);
  });

  test.each(['check_run', 'check_suite'] as const)(
    'Re-run on a %s works though the event names no pull request',
    async (what) => {
      const repository = stage.repository();
      const pull = repository.open(CLEAN);
      await stage.idle();
      repository.rerun(repository.check(pull), what);
      await stage.idle();
      expect(repository.runsOn(pull).map(({ conclusion }) => conclusion)).toEqual(['success', 'success']);
    },
  );

  test("our own writes, other Apps' runs and edits of a title start nothing", async () => {
    const repository = stage.repository();
    const source = { repository: repository.json, installation: { id: repository.installation } };
    github.emit('check_run', { ...source, action: 'completed', check_run: { app: { id: github.appId } } });
    github.emit('check_run', { ...source, action: 'rerequested', check_run: { app: { id: 1 }, head_sha: 'a' } });
    github.emit('pull_request', { ...source, action: 'edited', number: 1, changes: { title: {} } });
    await stage.idle();
    expect(github.deliveries.map(({ status }) => status)).toEqual([200, 200, 200]);
    expect(stage.requestsOf(repository)).toEqual([]);
  });

  test('a pass does not follow a pull request to another base', async () => {
    const repository = stage.repository();
    repository.commit('legacy', BROKEN);
    const pull = repository.open({ 'README.md': 'Hello\n' }, 'legacy');
    expect(await stage.verdict(repository, pull)).toBe('success');
    repository.retarget(pull, 'main');
    expect(await stage.verdict(repository, pull)).toBe('failure');
  });

  test('reopening brings a fresh verdict', async () => {
    const repository = stage.repository();
    const pull = repository.open(BROKEN);
    await stage.idle();
    repository.setOpen(pull, false);
    repository.commit('main', { [CONFIG]: 'exclude: ["**"]\n' });
    repository.setOpen(pull, true);
    expect(await stage.verdict(repository, pull)).toBe('success');
  });

  test('two pull requests on one commit get the worse verdict, until the worse one leaves', async () => {
    const repository = stage.repository();
    repository.commit('legacy', BROKEN);
    const harmless = repository.open({ 'README.md': 'Hello\n' }, 'legacy');
    const harmful = repository.open(harmless.head);
    await stage.idle();
    repository.rerun(repository.check(harmless));
    await stage.idle();
    expect(new Set(repository.runs.map(({ conclusion }) => conclusion))).toEqual(new Set(['failure']));
    expect([harmless.comments.length, harmful.comments.length]).toEqual([0, 1]);
    repository.push(harmful, { 'README.md': 'Bye\n' });
    expect(await stage.verdict(repository, harmless)).toBe('success');
  });

  test('a pull request on the same commit counts even when a hundred others are newer', async () => {
    const repository = stage.repository();
    repository.commit('legacy', BROKEN);
    const head = repository.commit('legacy', { 'README.md': 'Hello\n' });
    const harmful = repository.open(head);
    await stage.idle();
    for (let n = 0; n < 100; n++) {
      repository.pulls.push({ ...harmful, number: n + 2, head: `other-${n}`, updated: github.nextId() });
    }
    expect(await stage.verdict(repository, repository.open(head, 'legacy'))).toBe('failure');
  });

  test('a review that a push overtakes is cancelled and posts nothing', async () => {
    const repository = stage.repository();
    const reading = stage.hold('Blobs');
    const pull = repository.open(BROKEN);
    await reading.reached();
    repository.push(pull, CLEAN);
    reading.release();
    expect(await stage.verdict(repository, pull)).toBe('success');
    expect(repository.runs.map(({ conclusion }) => conclusion)).toEqual(['cancelled', 'success']);
    expect(pull.reviews).toEqual([]);
  });

  test('a push that the API does not show yet is looked for again', async () => {
    const repository = stage.repository();
    const pull = repository.open(CLEAN);
    await stage.idle();
    const own = { number: 1, state: 'OPEN', headRefOid: pull.head, baseRefName: 'main' };
    const body = { data: { repository: { pullRequest: own, pullRequests: { nodes: [], pageInfo: {} } } } };
    stage.fail('Pull', { status: 200, body }, 2);
    repository.push(pull, BROKEN);
    expect(await until('a verdict', () => repository.check(pull)?.conclusion)).toBe('failure');
  });

  test('installing the App reviews the pull requests that are open', async () => {
    const repository = stage.repository();
    const urls = github.webhookUrls.splice(0);
    const pull = repository.open(BROKEN);
    github.webhookUrls = urls;
    github.emit('installation', { action: 'created', installation: { id: repository.installation } });
    expect(await stage.verdict(repository, pull)).toBe('failure');
  });
});

describe('merge queue', () => {
  test('a group is judged with the entries ahead of it, and can be re-run', async () => {
    const repository = stage.repository();
    const [bad, good] = [repository.open(BROKEN), repository.open({ 'other.yaml': awx('web_replicas: 1', 'other') })];
    const alone = repository.enqueue(good);
    const behind = repository.enqueue(good, repository.enqueue(bad));
    expect(await stage.verdict(repository, alone)).toBe('success');
    repository.rerun(repository.check(behind));
    await stage.idle();
    expect(repository.runsOn(behind).map(({ conclusion }) => conclusion)).toEqual(['failure', 'failure']);
  });

  test("a branch named like a queue's cannot pass a pull request's commit", async () => {
    const repository = stage.repository();
    const pull = repository.open(BROKEN);
    await stage.idle();
    repository.branches.set('mine', pull.head);
    repository.branches.set(`gh-readonly-queue/mine/pr-1-${pull.head}`, pull.head);
    github.emit('installation', { action: 'unsuspend', installation: { id: repository.installation } });
    await stage.idle();
    expect(repository.runs.map(({ conclusion }) => conclusion)).toEqual(['failure']);
  });
});
