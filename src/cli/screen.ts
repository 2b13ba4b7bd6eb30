import type { TerminalOptions } from '../report/terminal.ts';

const MAX_COLUMNS = 120;
const QUIET_MS = 1000;
const REDRAW_MS = 100;

export function terminalOptions(): TerminalOptions {
  const { stdout, env } = process;
  const forced = env.FORCE_COLOR !== undefined && env.FORCE_COLOR !== '0';
  return {
    colour: !env.NO_COLOR && (forced || (stdout.isTTY === true && env.TERM !== 'dumb')),
    columns: Math.min(stdout.columns || MAX_COLUMNS, MAX_COLUMNS),
  };
}

/** Runs `work`, with a count on the terminal once it has taken a second. */
export function withProgress<T>(work: (onProgress: (done: number, total: number) => void) => T): T {
  let nextDraw = QUIET_MS;
  try {
    return work((done, total) => {
      if (process.uptime() * 1000 < nextDraw || !process.stderr.isTTY) return;
      nextDraw = process.uptime() * 1000 + REDRAW_MS;
      process.stderr.write(`\rReviewing ${done + 1} of ${total}\x1b[K`);
    });
  } finally {
    if (nextDraw !== QUIET_MS) process.stderr.write('\r\x1b[K');
  }
}
