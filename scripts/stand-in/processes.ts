// The real App and a real Redis as child processes on loopback, for the demo, the load benchmark and tests.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { listenOn } from '../../src/app/http.ts';
import { WEBHOOK_PATH } from '../../src/app/settings.ts';
import type { GitHub } from './github.ts';

export const BIN = fileURLToPath(new URL('../../dist/awx-policy-bot.cjs', import.meta.url));

const alive = new Set<ChildProcess>();
process.on('exit', () => {
  for (const child of alive) child.kill('SIGKILL');
});

/** The first truthy result of `probe`. */
export async function until<T>(what: string, probe: () => T | Promise<T>, limitMs = 30_000): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await sleep(10)) {
    const result = await probe();
    if (result) return result;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

export class Child {
  output = '';
  /** The exit status, or null after a signal. */
  readonly ended: Promise<number | null>;
  private readonly child: ChildProcess;

  constructor(command: string, args: readonly string[], env: Record<string, string> = {}) {
    const child = spawn(command, args, { env: { PATH: process.env.PATH, ...env }, cwd: tmpdir() });
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        this.output += chunk;
      });
    }
    alive.add(child);
    this.child = child;
    this.ended = once(child, 'close').then(([status]) => {
      alive.delete(child);
      return status;
    });
  }

  says(pattern: RegExp): Promise<RegExpExecArray> {
    return until(`${pattern} in the output`, () => {
      const match = pattern.exec(this.output);
      if (!match && !alive.has(this.child)) throw new Error(`The process ended early:\n${this.output}`);
      return match;
    });
  }

  stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | null> {
    this.child.kill(signal);
    return this.ended;
  }
}

/** `awx-policy-bot serve`, which gets its share of the stand-in's webhooks for as long as it runs. */
export class Replica extends Child {
  origin = '';

  static async start(github: GitHub, env: Record<string, string> = {}): Promise<Replica> {
    const replica = new Replica(process.execPath, [BIN, 'serve'], { ...github.environment, ...env });
    const [, port] = await replica.says(/"port":(\d+)/);
    replica.origin = `http://127.0.0.1:${port}`;
    const url = replica.origin + WEBHOOK_PATH;
    github.webhookUrls.push(url);
    void replica.ended.then(() => {
      github.webhookUrls = github.webhookUrls.filter((each) => each !== url);
    });
    return replica;
  }

  async metric(name: string): Promise<number> {
    const text = await (await fetch(`${this.origin}/metrics`)).text();
    return Number(new RegExp(`^${name} (\\S+)`, 'm').exec(text)?.[1]);
  }
}

async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listenOn(server, '127.0.0.1', 0, 'nothing');
  await once(server.close(), 'close');
  return port;
}

/** It saves nothing, so one that is started again on the same port comes back empty. */
export class Redis extends Child {
  url = '';

  static isInstalled(): boolean {
    return !spawnSync('redis-server', ['--version']).error;
  }

  static async start(url?: string): Promise<Redis> {
    const port = url ? new URL(url).port : String(await freePort());
    const redis = new Redis('redis-server', ['--bind', '127.0.0.1', '--port', port, '--save', '']);
    redis.url = `redis://127.0.0.1:${port}`;
    await redis.says(/Ready to accept connections/);
    return redis;
  }
}
