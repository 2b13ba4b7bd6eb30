import { setTimeout as sleep } from 'node:timers/promises';
import { GitHub } from '../stand-in/github.ts';
import { Replica, until } from '../stand-in/processes.ts';
import { serveOnLoopback } from '../stand-in/server.ts';
import type { Files } from '../support/files.ts';

const LATENCY_MS = 20;
/** Time for the App to warm up and finish its first sweep, as it would long before a real pull request. */
const SETTLE_MS = 1500;

/** From webhook to verdict, for a faulty pull request: the first in a repository, and then a push to it. */
export async function measureWebhook(clean: Files, fault: Files): Promise<string> {
  const github = new GitHub();
  const stopGitHub = await serveOnLoopback(github);
  github.faultFor = () => ({ until: sleep(LATENCY_MS) });
  const repository = github.createRepository('example', 'platform', 1);
  repository.commit('main', clean);
  const app = await Replica.start(github);
  try {
    await sleep(SETTLE_MS);
    const pull = repository.open(fault);
    const timeVerdict = async (): Promise<string> => {
      const start = performance.now();
      await until('a verdict', () => repository.check(pull)?.conclusion, 300_000);
      const title = repository.check(pull)?.output.title;
      if (!title?.startsWith('1 error')) throw new Error(`The App did not do the work: ${title}`);
      return `${((performance.now() - start) / 1000).toFixed(2)} s`;
    };
    const first = await timeVerdict();
    repository.push(pull, { 'README.md': 'A later push.\n' });
    return `${first}, then ${await timeVerdict()}`;
  } finally {
    await app.stop('SIGTERM');
    stopGitHub();
  }
}
