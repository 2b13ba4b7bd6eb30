import { expect, test } from 'vitest';
import { awx, BROKEN, SITE, useStage } from './stage.ts';

const stage = useStage();
const BUTTON = 'Accept risk';
const RENAMED = { 'awx.yaml': awx('web_replicas: 1', 'renamed') };

async function pressedAs(role, changes = RENAMED) {
  const repository = stage.repository();
  if (role) repository.roles.set('presser', role);
  const pull = repository.open(changes);
  expect(await stage.verdict(repository, pull)).toBe('failure');
  const failed = repository.check(pull);
  repository.press(failed, BUTTON, 'presser');
  await stage.idle();
  return { repository, pull, failed };
}

test.each(['maintain', 'admin'])('the role %s can pass a rename, and the summary records it', async (role) => {
  const { repository, pull } = await pressedAs(role);
  const { conclusion, output, actions } = repository.check(pull);
  expect([conclusion, output.title, actions]).toEqual(['success', 'Risk accepted for 1 error', []]);
  expect(output.summary).toMatch(/`presser` accepted the risk of 1 error at \d{4}-/);
  expect(pull.comments.some(({ isMinimized }) => isMinimized)).toBe(false);
});

test.each(['write', 'triage', 'read', undefined])('the role %s changes nothing, and is told so', async (role) => {
  const { repository, pull, failed } = await pressedAs(role);
  expect(repository.runsOn(pull)).toEqual([failed]);
  expect([failed.conclusion, failed.output.text]).toEqual(['failure', expect.stringContaining('is no maintainer')]);
  repository.roles.set('owner', 'admin');
  repository.press(failed, BUTTON, 'owner');
  expect(await stage.verdict(repository, pull)).toBe('success');
});

test('a role that cannot be looked up is not honoured', async () => {
  stage.fail('permission', { status: 403 });
  const { repository, pull } = await pressedAs('admin');
  expect(repository.check(pull).conclusion).toBe('failure');
});

test('a second press repeats nothing, and a re-run keeps the acceptance', async () => {
  const { repository, pull, failed } = await pressedAs('admin');
  repository.press(failed, BUTTON, 'presser');
  await stage.idle();
  repository.rerun(repository.check(pull));
  await stage.idle();
  expect(repository.runs.map(({ conclusion }) => conclusion)).toEqual(['failure', 'success', 'success']);
  expect(repository.check(pull).output.summary).toContain('`presser` accepted');
});

test("the next push voids it, and the earlier commit's button does not reach the new one", async () => {
  const { repository, pull, failed } = await pressedAs('admin');
  repository.push(pull, { 'README.md': 'Hello\n' });
  repository.press(failed, BUTTON, 'presser');
  expect(await stage.verdict(repository, pull)).toBe('failure');
});

test('it does not reach another base branch, or another pull request on the commit', async () => {
  const { repository, pull } = await pressedAs('admin');
  const twin = repository.open(pull.head);
  expect(await stage.verdict(repository, twin)).toBe('failure');
  repository.setOpen(twin, false);
  expect(await stage.verdict(repository, pull)).toBe('success');
  repository.commit('production', {});
  repository.retarget(pull, 'production');
  expect(await stage.verdict(repository, pull)).toBe('failure');
});

test('it covers only the errors that the pressed run showed', async () => {
  const repository = stage.repository({ '.github/awx-policy.yml': 'exclude: ["lab/**"]\n' });
  repository.roles.set('owner', 'admin');
  const lab = {
    'lab/kustomization.yaml': SITE['kustomization.yaml'],
    'lab/awx.yaml': awx('task_replicas: "2"', 'lab'),
  };
  const pull = repository.open({ ...BROKEN, ...lab });
  await stage.idle();
  repository.commit('main', { '.github/awx-policy.yml': null });
  repository.press(repository.check(pull), BUTTON, 'owner');
  expect(await stage.verdict(repository, pull)).toBe('failure');
  expect(repository.check(pull).annotations).toMatchObject([{ path: 'lab/awx.yaml' }]);
});

test("a record in another App's run of the same name counts for nothing", async () => {
  const { repository, pull } = await pressedAs('admin');
  Object.assign(repository.check(pull), { appId: 1 });
  repository.rerun(repository.check(pull));
  await stage.idle();
  expect(repository.runsOn(pull).map(({ conclusion }) => conclusion)).toEqual(['failure', 'failure']);
});

test('it holds in the merge queue, also for the entries behind, but not for an equal change that nobody accepted', async () => {
  const { repository, pull } = await pressedAs('admin');
  const group = repository.enqueue(pull);
  const behind = repository.enqueue(repository.open({ 'README.md': 'Hello\n' }), group);
  const copy = repository.enqueue(repository.open(RENAMED));
  await stage.idle();
  expect([group, behind, copy].map((each) => repository.check(each).conclusion)).toEqual([
    'success',
    'success',
    'failure',
  ]);
  expect(repository.check(group).output.summary).toContain('`presser` accepted');
  expect(repository.check(copy).actions).toEqual([]);
});
