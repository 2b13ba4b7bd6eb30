import { expect, test } from 'vitest';
import { suggestionIn } from '../../scripts/stand-in/repository.ts';
import { awx, BROKEN, CLEAN, SITE, useStage } from './stage.ts';

const stage = useStage();

async function commented(changes = BROKEN, files = {}) {
  const repository = stage.repository(files);
  const pull = repository.open(changes);
  expect(await stage.verdict(repository, pull)).toBe('failure');
  return { repository, pull };
}

function fleet(count, spec) {
  const files = Array.from({ length: count }, (_, n) => [`fleet/${n}.yaml`, awx(spec, `awx-${n}`)]);
  const listed = files.map(([path]) => path).join('\n  - ');
  return { ...Object.fromEntries(files), 'kustomization.yaml': SITE['kustomization.yaml'].replace('awx.yaml', listed) };
}

test.each([
  ['plain', (text) => text],
  ['CRLF, BOM and no final newline', (text) => `\uFEFF${text.trimEnd().replaceAll('\n', '\r\n')}`],
])('applying the suggestion turns the check green and marks the comment: %s', async (_, saved) => {
  const { repository, pull } = await commented({ 'awx.yaml': saved(BROKEN['awx.yaml']) });
  expect(pull.comments.map(suggestionIn)).toEqual([['  web_replicas: 2']]);
  expect(repository.check(pull).annotations).toEqual([]);
  repository.applySuggestions(pull, pull.comments);
  expect(await stage.verdict(repository, pull)).toBe('success');
  expect(pull.comments).toMatchObject([{ isMinimized: true, body: expect.stringContaining('**Fixed**') }]);
  expect(suggestionIn(pull.comments[0])).toBeUndefined();
});

test('a finding is not repeated after its line moves or a person resolves the thread', async () => {
  const { repository, pull } = await commented();
  repository.push(pull, { 'awx.yaml': `# One line more.\n${BROKEN['awx.yaml']}` });
  await stage.idle();
  pull.comments[0].isResolved = true;
  repository.push(pull, { 'README.md': 'Hello\n' });
  expect(await stage.verdict(repository, pull)).toBe('failure');
  expect(pull.comments).toHaveLength(1);
  expect(pull.comments[0].isMinimized).toBeUndefined();
  expect(repository.check(pull).annotations).toMatchObject([{ path: 'awx.yaml', start_line: 7 }]);
});

test('our thread is found behind a hundred of other people', async () => {
  const { repository, pull } = await commented();
  const chatter = Array.from({ length: 120 }, (_, n) => ({
    ...pull.comments[0],
    id: `${n}`,
    body: 'Nice',
    isByApp: false,
  }));
  pull.comments.unshift(...chatter);
  repository.push(pull, { 'README.md': 'Hello\n' });
  await stage.idle();
  expect(pull.reviews).toHaveLength(1);
});

test.each([
  ["in someone else's comment", (comment) => ({ ...comment, isByApp: false })],
  [
    'of another instance',
    (comment) => ({ ...comment, body: comment.body.replace('check=AWX+policy', 'check=Staging') }),
  ],
])('a marker %s neither silences a finding nor gets edited', async (_, disguise) => {
  const { repository, pull } = await commented();
  pull.comments[0] = disguise(pull.comments[0]);
  repository.push(pull, { 'README.md': 'Hello\n' });
  await stage.idle();
  repository.push(pull, CLEAN);
  await stage.idle();
  expect(pull.comments.map(({ isMinimized }) => isMinimized)).toEqual([undefined, true]);
});

test('a finding that comes back gets a new comment', async () => {
  const { repository, pull } = await commented();
  for (const changes of [CLEAN, BROKEN]) {
    repository.push(pull, changes);
    await stage.idle();
  }
  expect(pull.comments.map(({ isMinimized }) => isMinimized)).toEqual([true, undefined]);
});

test('a finding is not called fixed while a syntax error hides it', async () => {
  const { repository, pull } = await commented();
  repository.push(pull, { 'awx.yaml': `${BROKEN['awx.yaml']}  broken: [\n` });
  await stage.idle();
  expect(pull.comments.map(({ isMinimized }) => isMinimized)).toEqual([undefined, undefined]);
});

test('many findings make one review, the rest are annotated once each, and the next push adds none', async () => {
  const carriesAnnotations = ({ route, body }) => route === 'updateRun' && body.includes('annotation_level');
  const lostAnswers = stage.fail(carriesAnnotations, { status: 502, afterwards: true }, 2);
  const { repository, pull } = await commented(fleet(80, 'web_replicas: "2"'));
  const paths = [...pull.comments, ...repository.check(pull).annotations].map(({ path }) => path);
  expect([pull.comments.length, paths.length, new Set(paths).size, lostAnswers.hits]).toEqual([25, 80, 80, 2]);
  repository.push(pull, { 'README.md': 'Hello\n' });
  await stage.idle();
  expect(pull.reviews).toHaveLength(1);
});

test('a file past the 300 of a comparison still gets its comment', async () => {
  const filler = Array.from({ length: 310 }, (_, n) => [`a/${n}.txt`, 'x\n']);
  const { pull } = await commented({ ...Object.fromEntries(filler), ...BROKEN });
  expect(pull.comments).toHaveLength(1);
});

test('a finding outside the diff is annotated, with its patch in the summary', async () => {
  const at = (release) => SITE['kustomization.yaml'].replaceAll('2.19.1', release);
  const resource = awx("ingress_type: ingress\nhostname: awx.example.com\ningress_annotations: 'example.com/a: b'");
  const { repository, pull } = await commented(
    { 'kustomization.yaml': at('2.11.0') },
    { 'kustomization.yaml': at('2.10.0'), 'awx.yaml': resource },
  );
  expect(repository.check(pull).annotations).toContainEqual(
    expect.objectContaining({ path: 'awx.yaml', start_line: 8 }),
  );
  expect(repository.check(pull).output.summary).toContain('@@ awx.yaml:8');
});

test('a finding beside a credential stays in the check, and the credential is never sent', async () => {
  const resource = awx('web_extra_env: |\n  - name: API_TOKEN\n    value: tok3n-9f2c\nweb_replicas: "2"');
  const { repository, pull } = await commented({ 'awx.yaml': resource });
  expect(pull.comments).toEqual([]);
  expect(repository.check(pull).annotations).toHaveLength(1);
  expect(JSON.stringify(stage.requestsOf(repository))).not.toContain('tok3n-9f2c');
});

test('a review that was created despite a 502 is not sent again', async () => {
  stage.fail('createReview', { status: 502, afterwards: true }, 1);
  expect((await commented()).pull.reviews).toHaveLength(1);
});

test('a review that a 502 kept from being created is sent again', async () => {
  stage.fail('createReview', { status: 502 }, 2);
  expect((await commented()).pull.reviews).toHaveLength(1);
});

test.each([
  ['createReview', 422],
  ['createReview', 502],
  ['Threads', 502],
])('when %s keeps answering %i, the verdict stands and the finding is annotated', async (route, status) => {
  stage.fail(route, { status });
  const { repository, pull } = await commented();
  expect(pull.reviews).toEqual([]);
  expect(repository.check(pull)).toMatchObject({ output: { title: '1 error' }, annotations: [{ path: 'awx.yaml' }] });
});
