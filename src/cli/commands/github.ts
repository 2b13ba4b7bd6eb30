import { lazyLibrary } from '../../model/lazy.ts';
import type { Command } from '../arguments.ts';

// These commands live in bundles of their own, beside this one, so that the others never load a GitHub client.
const serveModule = lazyLibrary<typeof import('../../app/serve.ts')>('./serve.js');
const registerModule = lazyLibrary<typeof import('../../app/register.ts')>('./register.js');
const reviewModule = lazyLibrary<typeof import('../../app/review-command.ts')>('./review-command.js');

export const reviewCommand: Command = {
  name: 'review',
  operand: 'OWNER/REPO#N',
  summary: 'Review one pull request on GitHub',
  details:
    'Reads GITHUB_TOKEN and GITHUB_API_URL. Where the token may not write, the exit status and workflow\nannotations give the verdict.',
  options: { 'dry-run': { help: 'Print the review and post nothing' } },
  run: (args) =>
    reviewModule().reviewPullRequest({ target: args.operand ?? '', dryRun: args.isSet('dry-run'), env: process.env }),
};

export const serve: Command = {
  name: 'serve',
  summary: 'Run the GitHub App',
  details: 'Needs APP_ID, PRIVATE_KEY and WEBHOOK_SECRET. Also reads HOST, PORT, GHE_HOST, GHE_PROTOCOL and REDIS_URL.',
  options: {},
  async run() {
    await serveModule().serve(process.env);
    return 0;
  },
};

export const register: Command = {
  name: 'register',
  summary: 'Register the GitHub App, once',
  details: 'Prints an address to open in a browser, then saves the credentials. Reads GHE_HOST and GHE_PROTOCOL.',
  options: {
    url: { value: 'URL', help: 'Where GitHub will reach the App (required)' },
    org: { value: 'ORG', help: 'Register it for this organisation, not for your account' },
    name: { value: 'NAME', help: "The App's name on GitHub" },
    out: { value: 'FILE', help: 'Where to write its credentials (default: .env)' },
    port: { value: 'PORT', help: 'The local port for the browser (default: any free one)' },
  },
  async run(args) {
    const options = Object.fromEntries(Object.keys(register.options).map((name) => [name, args.text(name)]));
    await registerModule().register(options, process.env);
    return 0;
  },
};
