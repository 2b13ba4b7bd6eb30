import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { listenOn } from '../../src/app/http.ts';
import type { GitHub } from './github.ts';
import { OPERATIONS } from './graphql.ts';
import { READS } from './reads.ts';
import { type Call, found, Refusal, type Route } from './route.ts';
import { WRITES } from './writes.ts';

export interface Incoming {
  readonly method: string;
  readonly url: string;
  readonly authorization?: string;
  readonly body: string;
}

export interface Reply {
  readonly status: number;
  readonly headers: Record<string, string>;
  readonly body: Buffer;
  /** The connection is to be dropped after `body`, which is only the first half. */
  readonly cut: boolean;
}

const GRAPHQL_TYPES: Record<number, string> = { 403: 'FORBIDDEN', 404: 'NOT_FOUND' };
const ROUTES = { ...READS, ...WRITES, ...OPERATIONS };
const PATTERNS = Object.entries(ROUTES).flatMap(([name, { at }]) => {
  const pattern = at?.replace(' ', ' /api/v3').replace('*', '(?<argument>.*)');
  return pattern
    ? [{ name, regex: new RegExp(`^${pattern.replace('~', '/repos/(?<owner>[^/]+)/(?<repo>[^/]+)')}$`) }]
    : [];
});

function authorise(github: GitHub, credential: string, needs: Route['needs']): void {
  if (needs === 'nothing' || (needs === 'app' && github.isSignedByApp(credential))) return;
  const token = needs === 'app' ? undefined : github.tokens.get(credential);
  if (!token) throw new Refusal(401, 'Bad credentials');
  const [name = '', level] = needs.split(':');
  if (![level, 'write'].includes(token.permissions[name]))
    throw new Refusal(403, 'Resource not accessible by integration');
}

/** Ids beyond 2^53 are written as numbers, as GitHub does. */
const toJson = (value: unknown): string =>
  JSON.stringify(value, (_, each) => (typeof each === 'bigint' ? `\0${each}` : each)).replace(
    /"\\u0000(\d{19})"/g,
    '$1',
  );

/** The API, apart from any transport, so that a socket or nock can stand in front of it. */
export async function respond(github: GitHub, request: Incoming): Promise<Reply> {
  const url = new URL(request.url, github.origin);
  const line = `${request.method} ${decodeURIComponent(url.pathname)}`;
  const body = request.body ? JSON.parse(request.body) : {};
  const isGraphql = line === 'POST /api/graphql';
  const rest = PATTERNS.find(({ regex }) => regex.test(line));
  const name = (isGraphql ? /^\w+ (\w+)/.exec(body.query)?.[1] : rest?.name) ?? line;
  const { owner, repo, argument } = (isGraphql ? body.variables : rest?.regex.exec(line)?.groups) ?? {};
  const credential = request.authorization?.split(' ')[1] ?? '';
  const installation = github.tokens.get(credential)?.installation ?? 0;
  const call: Call<never> = {
    github,
    installation,
    argument,
    query: url.searchParams,
    body: body as never,
    get repository() {
      const granted = github.repositories.filter((each) => each.installation === installation);
      return found(granted.find((each) => each.owner === owner && each.name === repo));
    },
  };
  const perform = (): [number, unknown] => {
    try {
      const route = found(ROUTES[name]);
      authorise(github, credential, route.needs);
      return [200, route.answer(call)];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const [type, message] = [isGraphql && GRAPHQL_TYPES[error.status], error.message];
      return type ? [200, { data: null, errors: [{ type, message }] }] : [error.status, { message }];
    }
  };

  const record = { route: name, installation, body: request.body, at: Date.now() };
  github.requests.push(record);
  const fault = github.faultFor(record) ?? {};
  const early = fault.afterwards ? perform() : undefined;
  await fault.until;
  const [status, json] = fault.status ? [fault.status, fault.body ?? { message: 'Failed' }] : (early ?? perform());
  const bytes = Buffer.from(toJson(json));
  const headers = { 'content-type': 'application/json', 'content-length': `${bytes.length}`, ...fault.headers };
  return { status, headers, body: fault.cut ? bytes.subarray(0, bytes.length >> 1) : bytes, cut: Boolean(fault.cut) };
}

/** Serves the API on a free loopback port, and gives the function that stops it. */
export async function serveOnLoopback(github: GitHub): Promise<() => void> {
  const server = createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
    const { method = '', url = '', headers } = request;
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const reply = await respond(github, { method, url, authorization: headers.authorization, body });
    response.writeHead(reply.status, reply.headers);
    if (reply.cut) response.write(reply.body, () => response.destroy());
    else response.end(reply.body);
  });
  github.origin = `http://127.0.0.1:${await listenOn(server, '127.0.0.1', 0, 'nothing')}`;
  return () => server.close().closeAllConnections();
}
