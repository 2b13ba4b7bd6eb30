import { setTimeout as sleep } from 'node:timers/promises';
import { start } from './application.ts';
import { describeError } from './log.ts';
import { type Environment, settingsOf } from './settings.ts';

/** Time to close the checks of interrupted reviews. With the default grace, it fits in Docker's 10 s. */
const CLOSING_MS = 3000;

/** Runs the App until SIGTERM or SIGINT, and then ends the process. */
export async function serve(env: Environment): Promise<void> {
  const settings = settingsOf(env);
  const { log, stop } = await start(settings);
  // Node would print the whole error, which can hold a request with its token.
  process.on('uncaughtException', (error) => {
    log.error(describeError(error), 'the App crashed');
    setTimeout(() => process.exit(1), 100);
  });
  const signal = await new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  log.info({ signal }, 'stopping');
  await Promise.race([stop(), sleep(settings.graceMs + CLOSING_MS)]);
  process.exit(0);
}
