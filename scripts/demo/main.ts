// Runs the real App against a stand-in for GitHub, and plays one pull request from a failing check to a green one.
import { styleText } from 'node:util';
import { withoutMarker } from '../../src/github/marker.ts';
import { counted } from '../../src/model/wording.ts';
import { GitHub } from '../stand-in/github.ts';
import { Replica, until } from '../stand-in/processes.ts';
import { type Pull, type Repository, suggestionIn } from '../stand-in/repository.ts';
import { serveOnLoopback } from '../stand-in/server.ts';
import { awx, SITE } from '../stand-in/site.ts';

const PROPOSAL = awx(`web_replicas: 2
web_extra_env: |
  - name: AWX_LOG_REQUESTS
    value: true
extra_settings:
  - setting: TOWER_URL_BASE
    value: https://awx.example.com`);

const step = (text: string): void => console.log(`\n${styleText('bold', text)}\n`);
const quote = (text: string): void => console.log(`${text.trimEnd().replace(/^/gm, '  │ ')}\n`);

async function showCheck(repository: Repository, pull: Pull, expected: 'failure' | 'success'): Promise<string> {
  await until('the check', () => repository.check(pull)?.conclusion);
  const { name, conclusion, output } = repository.check(pull) ?? {};
  const passed = conclusion === 'success';
  console.log(
    `  ${styleText(passed ? 'green' : 'red', `${passed ? '✔' : '✘'} ${name}: ${conclusion}`)} (${output?.title})\n`,
  );
  if (conclusion !== expected) throw new Error(`The check should have ended in ${expected}:\n${output?.summary}`);
  return output?.summary ?? '';
}

async function play(repository: Repository): Promise<void> {
  step('1. Someone opens a pull request, and GitHub sends the App a signed webhook.');
  const pull = repository.open({ 'awx.yaml': PROPOSAL });
  for (const { filename, patch } of repository.files(pull)) quote(`${filename}\n${patch}`);

  step('2. The App fails the check and posts one review.');
  await showCheck(repository, pull, 'failure');
  for (const { path, line, body } of pull.comments) quote(`${path}, line ${line}\n${withoutMarker(body)}`);

  const suggestions = pull.comments.filter(suggestionIn);
  step(`3. The author commits the ${counted(suggestions.length, 'suggestion')}.`);
  const before = pull.head;
  repository.applySuggestions(pull, suggestions);
  for (const { filename, patch } of repository.git.diff(before, pull.head)) quote(`${filename}\n${patch}`);

  step('4. The check turns green, and its summary says what merging will do.');
  quote(await showCheck(repository, pull, 'success'));
  console.log(`  ${counted(pull.comments.filter((each) => each.isMinimized).length, 'comment')} marked as fixed.`);
}

const github = new GitHub();
const stopGitHub = await serveOnLoopback(github);
const repository = github.createRepository('example', 'platform', 1);
repository.commit('main', SITE);
const app = await Replica.start(github);
console.log(`"awx-policy-bot serve" runs at ${app.origin}, and a stand-in for GitHub at ${github.origin}.`);
try {
  await play(repository);
} catch (error) {
  console.error(`${(error as Error).message}\nThe App's log:\n${app.output}`);
  process.exitCode = 1;
} finally {
  await app.stop('SIGTERM');
  stopGitHub();
}
