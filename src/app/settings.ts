import { createPrivateKey } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { DEFAULT_PATIENCE, type Patience } from '../github/api.ts';
import { InputError } from '../model/tree.ts';
import { listed } from '../model/wording.ts';
import type { EvaluationLimits } from './evaluation/evaluator.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** What the App and the `review` command both take from the environment. */
export interface ReviewSettings {
  readonly checkName: string;
  readonly evaluation: EvaluationLimits;
  readonly jobMs: number;
  readonly patience: Patience;
  /** The evaluator's script, where it is not beside this one. */
  readonly workerScript?: URL;
}

export interface Settings extends ReviewSettings {
  readonly appId: number;
  readonly privateKey: string;
  readonly webhookSecret: string;
  readonly apiUrl: string;
  readonly host: string;
  readonly port: number;
  readonly logLevel: string;
  readonly redisUrl?: string;
  readonly concurrency: number;
  readonly lockMs: number;
  readonly sweepMs: number;
  readonly graceMs: number;
}

export const WEBHOOK_PATH = '/api/github/webhooks';
const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal'];
const REGISTER_HINT = '"awx-policy-bot register" creates the App and writes its variables to a file.';
/** In seconds, the longest time that a timer can wait. */
const LARGEST = 2_000_000;

function whole(env: Environment, name: string, fallback: number, least = 1, most = LARGEST): number {
  const value = Number(env[name] || fallback);
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new InputError(`Set ${name} to a whole number from ${least} to ${most}.`);
}

function oneOf(env: Environment, name: string, fallback: string, choices: readonly string[]): string {
  const value = env[name] || fallback;
  if (!choices.includes(value)) throw new InputError(`Set ${name} to ${listed(choices, 'or')}.`);
  return value;
}

function keyText({ PRIVATE_KEY, PRIVATE_KEY_PATH }: Environment): string {
  if (PRIVATE_KEY) return PRIVATE_KEY.includes('-----') ? PRIVATE_KEY : Buffer.from(PRIVATE_KEY, 'base64').toString();
  if (!PRIVATE_KEY_PATH) throw new InputError(`Set PRIVATE_KEY or PRIVATE_KEY_PATH to the App's key. ${REGISTER_HINT}`);
  try {
    return readFileSync(PRIVATE_KEY_PATH, 'utf8');
  } catch (error) {
    throw new InputError(
      `PRIVATE_KEY_PATH names a file that cannot be read (${(error as NodeJS.ErrnoException).code}).`,
    );
  }
}

function privateKeyOf(env: Environment): string {
  const pem = keyText(env).replaceAll('\\n', '\n');
  try {
    return createPrivateKey(pem).export({ type: 'pkcs8', format: 'pem' }).toString();
  } catch {
    const name = env.PRIVATE_KEY ? 'PRIVATE_KEY' : 'PRIVATE_KEY_PATH';
    throw new InputError(`${name} does not give a private key. Use the App's whole .pem file, as text or in base64.`);
  }
}

/** The addresses of github.com or of a GitHub Enterprise Server. */
export function githubUrls(env: Environment): { web: string; api: string } {
  if (!env.GHE_HOST) return { web: 'https://github.com', api: 'https://api.github.com' };
  const web = `${oneOf(env, 'GHE_PROTOCOL', 'https', ['https', 'http'])}://${env.GHE_HOST}`;
  if (env.GHE_HOST.includes('/') || !URL.canParse(web)) {
    throw new InputError('Set GHE_HOST to a host name alone, such as github.example.com.');
  }
  return { web, api: `${web}/api/v3` };
}

export function reviewSettingsOf(env: Environment): ReviewSettings {
  const seconds = whole(env, 'EVALUATION_SECONDS', 45, 1, 3600);
  return {
    checkName: env.CHECK_NAME || 'AWX policy',
    evaluation: { seconds, memoryMib: whole(env, 'EVALUATION_MIB', 384, 32) },
    jobMs: (seconds + 555) * 1000,
    patience: DEFAULT_PATIENCE,
  };
}

export function settingsOf(env: Environment): Settings {
  if (!env.APP_ID) throw new InputError(`Set APP_ID to the App's number. ${REGISTER_HINT}`);
  // Probot would fall back to "development", with which anyone could sign a webhook.
  if (!env.WEBHOOK_SECRET?.trim() || env.WEBHOOK_SECRET === 'development') {
    throw new InputError(`Set WEBHOOK_SECRET to the App's webhook secret, which must be a real one. ${REGISTER_HINT}`);
  }
  if (env.REDIS_URL && !(/^rediss?:\/\//.test(env.REDIS_URL) && URL.canParse(env.REDIS_URL))) {
    throw new InputError('Set REDIS_URL to an address such as redis://redis:6379, or leave it unset.');
  }
  return {
    ...reviewSettingsOf(env),
    appId: whole(env, 'APP_ID', 0, 1, 2 ** 31 - 1),
    privateKey: privateKeyOf(env),
    webhookSecret: env.WEBHOOK_SECRET,
    apiUrl: githubUrls(env).api,
    host: env.HOST || 'localhost',
    port: whole(env, 'PORT', 3000, 0, 65_535),
    logLevel: oneOf(env, 'LOG_LEVEL', 'info', LOG_LEVELS),
    redisUrl: env.REDIS_URL || undefined,
    concurrency: whole(env, 'CONCURRENCY', 16, 2, 128),
    lockMs: whole(env, 'LOCK_SECONDS', 15) * 1000,
    sweepMs: whole(env, 'SWEEP_SECONDS', 600) * 1000,
    graceMs: whole(env, 'SHUTDOWN_SECONDS', 6, 0) * 1000,
  };
}
