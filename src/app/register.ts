import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import { Octokit } from '@octokit/rest';
import { parse } from 'yaml';
import { wholeFetch } from '../github/transport.ts';
import { InputError } from '../model/tree.ts';
import { listenOn } from './http.ts';
import { type Environment, githubUrls, WEBHOOK_PATH } from './settings.ts';

export type RegisterOptions = Readonly<Partial<Record<'url' | 'org' | 'name' | 'out' | 'port', string>>>;

interface Registration {
  readonly webhookUrl: string;
  readonly name?: string;
  readonly org?: string;
  readonly file: string;
  readonly port: number;
}

const HOST = '127.0.0.1';

function registrationOf({ url = '', org, name, out = '.env', port = '0' }: RegisterOptions): Registration {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new InputError(
      'Give --url, the address at which GitHub will reach the App, such as https://bot.example.com.',
    );
  }
  if (!/^\d+$/.test(port) || Number(port) > 65_535) throw new InputError('Give --port a number up to 65535.');
  const origin = url.replace(/\/+$/, '');
  const webhookUrl = origin.endsWith(WEBHOOK_PATH) ? origin : origin + WEBHOOK_PATH;
  return { webhookUrl, name, org, file: out, port: Number(port) };
}

/** GitHub shows the credentials only once, so the file is made before it is asked for them. */
function claim(file: string): void {
  try {
    closeSync(openSync(file, 'wx', 0o600));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(
      `${file} ${code === 'EEXIST' ? 'exists already' : `cannot be written (${code})`}. Choose another with --out.`,
    );
  }
}

const escaped = (value: string): string => value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function page(response: ServerResponse, status: number, html: string): void {
  response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', connection: 'close' });
  response.end(`<!doctype html><title>Register awx-policy-bot</title>${html}`);
}

function formFor({ webhookUrl, name, org }: Registration, web: string, origin: string, state: string): string {
  const template = parse(readFileSync(new URL('../app.yml', import.meta.url), 'utf8'));
  const manifest = {
    ...template,
    // An App's name must be unique on the whole of GitHub.
    name: name ?? (org ? `${template.name}-${org}`.slice(0, 34) : template.name),
    url: new URL(webhookUrl).origin,
    hook_attributes: { url: webhookUrl },
    redirect_url: `${origin}/created`,
  };
  const action = `${web}${org ? `/organizations/${encodeURIComponent(org)}` : ''}/settings/apps/new?state=${state}`;
  return `<form method="post" action="${escaped(action)}">
<input type="hidden" name="manifest" value="${escaped(JSON.stringify(manifest))}">
<p>GitHub will ask you to confirm a private App whose webhooks go to ${escaped(webhookUrl)}.</p>
<button>Continue on GitHub</button></form>`;
}

/** Trades GitHub's one-time code for the credentials, saves them, and gives the address for installing the App. */
async function redeem(code: string, file: string, env: Environment): Promise<string> {
  const client = new Octokit({ baseUrl: githubUrls(env).api, request: { fetch: wholeFetch } });
  const { data } = await client.rest.apps.createFromManifest({ code }).catch((error) => {
    throw new InputError(
      `GitHub did not hand over the credentials (status ${error.status}). Delete the App in its settings and start again.`,
    );
  });
  const variables = {
    APP_ID: data.id,
    // On one line, which every reader of such files takes.
    PRIVATE_KEY: Buffer.from(data.pem).toString('base64'),
    WEBHOOK_SECRET: data.webhook_secret,
    GHE_HOST: env.GHE_HOST,
    GHE_PROTOCOL: env.GHE_PROTOCOL,
  };
  const lines = Object.entries(variables).flatMap(([name, value]) => (value ? [`${name}=${value}\n`] : []));
  writeFileSync(file, lines.join(''));
  return `${data.html_url}/installations/new`;
}

/** Registers the App from app.yml, through a page on this machine that lives only until that is done. */
export async function register(options: RegisterOptions, env: Environment): Promise<void> {
  const registration = registrationOf(options);
  const { file } = registration;
  const { web } = githubUrls(env);
  const state = randomUUID();
  const server = createServer();
  claim(file);
  try {
    const origin = `http://${HOST}:${await listenOn(server, HOST, registration.port, '--port')}`;
    const form = formFor(registration, web, origin, state);
    process.stdout.write(`Open ${origin}/?state=${state} in a browser in which you are signed in to GitHub.\n`);
    const [code, response] = await new Promise<[string, ServerResponse]>((resolve, reject) => {
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => reject(new InputError('Stopped.')));
      server.on('request', (request, reply) => {
        const query = new URLSearchParams(request.url?.split('?')[1]);
        if (query.get('state') !== state) page(reply, 404, '<p>Use the address that the command printed.</p>');
        else if (query.has('code')) resolve([query.get('code') as string, reply]);
        else page(reply, 200, form);
      });
    });
    const install = await redeem(code, file, env).catch((error) => {
      page(response, 502, '<p>That did not work. The terminal says why.</p>');
      throw error;
    });
    page(response, 200, `<p>The App is registered. Start it, then <a href="${escaped(install)}">install it</a>.</p>`);
    process.stdout.write(
      `Wrote the App's credentials to ${file}. Keep that file out of git.\nInstall the App at ${install}\n`,
    );
  } catch (error) {
    rmSync(file);
    throw error;
  } finally {
    server.close();
    // A browser holds spare connections open, which would keep the command from ending.
    setTimeout(() => server.closeAllConnections(), 200).unref();
  }
}
