import { type ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

const LOOPBACK = '127.0.0.1';
const START_TIMEOUT_MS = 180_000;

export interface Answer {
  readonly status: number;
  readonly body: string;
  readonly warnings: readonly string[];
}

export type Client = (method: 'GET' | 'POST' | 'DELETE', path: string, body?: unknown) => Promise<Answer>;

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

function clientOf(port: number | undefined, token: string, agent: Agent): Client {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  return async (method, path, body) => {
    const sent = request({ host: LOOPBACK, port, path, agent, headers, method });
    const [response] = await once(sent.end(JSON.stringify(body)), 'response');
    return {
      status: response.statusCode,
      body: await text(response),
      warnings: response.headersDistinct.warning ?? [],
    };
  };
}

/** Runs `work` against a throw-away etcd and kube-apiserver from PATH, which listen on loopback only. */
export async function withApiServer<T>(work: (client: Client) => Promise<T>): Promise<T> {
  const directory = mkdtempSync(join(tmpdir(), 'apiserver-'));
  const [etcdPort, peerPort, port] = await freePorts(3);
  const [etcd, peer] = [etcdPort, peerPort].map((each) => `http://${LOOPBACK}:${each}`);
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writeFileSync(join(directory, 'key.pem'), privateKey.export({ type: 'sec1', format: 'pem' }));
  writeFileSync(join(directory, 'tokens.csv'), `${token},parity,parity,system:masters\n`);

  const children: ChildProcess[] = [];
  let failure: Error | undefined;
  const start = (program: string, flags: Record<string, unknown>): void => {
    const log = join(directory, `${program}.log`);
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    const child = spawn(program, args, { cwd: directory, stdio: ['ignore', 'ignore', openSync(log, 'w')] });
    child.on('error', (cause) => {
      failure ??= new Error(`Could not start ${program}. Is it on PATH?`, { cause });
    });
    child.on('exit', () => {
      if (!child.killed) failure ??= new Error(`${program} stopped:\n${readFileSync(log, 'utf8').slice(-2000)}`);
    });
    children.push(child);
  };
  // The server makes its own certificate, and the only peer is the process started here.
  const agent = new Agent({ keepAlive: true, rejectUnauthorized: false });
  const stop = (): void => {
    agent.destroy();
    for (const child of children) child.kill('SIGKILL');
    rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
  };
  const interrupt = (): never => process.exit(130);
  process.once('exit', stop).once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    start('etcd', {
      'data-dir': 'etcd',
      'unsafe-no-fsync': true,
      'listen-client-urls': etcd,
      'advertise-client-urls': etcd,
      'listen-peer-urls': peer,
      'initial-advertise-peer-urls': peer,
      'initial-cluster': `default=${peer}`,
    });
    start('kube-apiserver', {
      'etcd-servers': etcd,
      'bind-address': LOOPBACK,
      'advertise-address': LOOPBACK,
      'secure-port': port,
      'endpoint-reconciler-type': 'none',
      'cert-dir': 'certificates',
      'token-auth-file': 'tokens.csv',
      'service-account-issuer': 'parity',
      'service-account-key-file': 'key.pem',
      'service-account-signing-key-file': 'key.pem',
      'service-cluster-ip-range': '10.96.0.0/16',
      // Off in the bare program, but on in every distribution.
      'allow-privileged': true,
    });
    const client = clientOf(port, token, agent);
    const deadline = Date.now() + START_TIMEOUT_MS;
    while ((await client('GET', '/readyz').catch(() => undefined))?.status !== 200) {
      if (failure || Date.now() > deadline) throw failure ?? new Error('kube-apiserver did not become ready.');
      await setTimeout(250);
    }
    return await work(client);
  } finally {
    process.off('exit', stop);
    stop();
  }
}
