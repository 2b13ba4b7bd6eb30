import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { InputError } from '../model/tree.ts';
import type { Log } from './log.ts';
import type { Metrics } from './metrics.ts';
import { WEBHOOK_PATH } from './settings.ts';

type Middleware = (request: IncomingMessage, response: ServerResponse) => unknown;

/** The events that the App takes are far smaller, and a body is held before its signature can be checked. */
const MAX_BODY_BYTES = 5 * 1024 * 1024;

function answer(response: ServerResponse, status: number, text: string, type = 'text/plain'): void {
  response.writeHead(status, { 'content-type': type }).end(text);
}

/** Undefined if it is too large. The rest is then read and dropped, so that the sender gets its answer. */
async function bodyOf(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  return bytes <= MAX_BODY_BYTES ? Buffer.concat(chunks).toString() : undefined;
}

export function httpServer(webhooks: Middleware, metrics: Metrics, log: Log): Server {
  async function receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const stopClock = metrics.webhooks.startTimer();
    const body = await bodyOf(request);
    if (body === undefined) answer(response, 413, 'The body is too large.\n');
    else await webhooks(Object.assign(request, { body }), response);
    const status = response.statusCode;
    stopClock({ status });
    if (status >= 400) log.warn({ status }, 'a webhook was refused; if GitHub sent it, check WEBHOOK_SECRET');
  }

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path] = (request.url ?? '').split('?');
    if (path === WEBHOOK_PATH) await receive(request, response);
    else if (path === '/healthz') answer(response, 200, 'ok\n');
    else if (path === '/metrics') answer(response, 200, await metrics.registry.metrics(), metrics.registry.contentType);
    else answer(response, 404, 'Not found.\n');
  }

  // Idle connections outlast a load balancer's usual minute, so that it never sends a webhook into one being closed.
  return createServer({ requestTimeout: 30_000, keepAliveTimeout: 65_000 }, (request, response) => {
    route(request, response).catch(() => response.destroy());
  });
}

/** Gives the port, which the system chooses if asked for 0. `hint` names the setting to change. */
export async function listenOn(server: Server, host: string, port: number, hint: string): Promise<number> {
  await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new InputError(`Cannot listen on ${host}:${port} (${error.code}). Change ${hint}.`);
  });
  return (server.address() as { port: number }).port;
}
