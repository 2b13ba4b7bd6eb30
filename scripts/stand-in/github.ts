import { createHmac, generateKeyPairSync, randomUUID, verify } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { lazy } from '../../src/model/lazy.ts';
import { type Host, Repository } from './repository.ts';

type Payload = Parameters<Host['emit']>[1];
type Permissions = Record<string, string>;

export interface Delivery {
  readonly id: bigint;
  readonly guid: string;
  readonly event: string;
  readonly payload: Payload;
  readonly at: number;
  /** 0 for no answer, and absent while one is awaited. */
  status?: number;
  ms?: number;
}

export interface Request {
  /** The name of a REST route or of a GraphQL operation. */
  readonly route: string;
  readonly installation?: number;
  readonly body: string;
  readonly at: number;
}

export interface Fault {
  /** Answered in place of the real reply. */
  readonly status?: number;
  readonly headers?: Record<string, string>;
  readonly body?: unknown;
  /** The request takes effect first. */
  readonly afterwards?: boolean;
  /** The connection drops in the middle of the body. */
  readonly cut?: boolean;
  /** The request waits for this. */
  readonly until?: Promise<unknown>;
}

const keys = lazy(() => generateKeyPairSync('rsa', { modulusLength: 2048 }));
const FIRST_DELIVERY_ID = 2n ** 61n;

/** A stand-in for GitHub with one App, registered as app.yml asks. It keeps state and refuses what GitHub refuses. */
export class GitHub implements Host {
  readonly appId = 4711;
  readonly privateKey = keys().privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();
  readonly webhookSecret = randomUUID();
  readonly manifestCode = randomUUID();
  readonly grant: { permissions: Permissions; events: string[] };
  readonly repositories: Repository[] = [];
  readonly tokens = new Map<string, { installation: number; permissions: Permissions }>();
  readonly deliveries: Delivery[] = [];
  readonly requests: Request[] = [];
  origin = '';
  /** Webhooks go to each in turn, as through a load balancer. */
  webhookUrls: string[] = [];
  treeLimit = 100_000;
  /** Decides how a request fails, if it does. */
  faultFor: (request: Request) => Fault | undefined = () => undefined;
  private lastId = 0;

  constructor() {
    const manifest = parse(readFileSync(new URL('../../app.yml', import.meta.url), 'utf8'));
    this.grant = { permissions: manifest.default_permissions, events: manifest.default_events };
  }

  /** The variables with which `serve` talks to this stand-in. */
  get environment(): Record<string, string> {
    return {
      APP_ID: String(this.appId),
      PRIVATE_KEY: this.privateKey,
      WEBHOOK_SECRET: this.webhookSecret,
      GHE_HOST: new URL(this.origin).host,
      GHE_PROTOCOL: 'http',
      HOST: '127.0.0.1',
      PORT: '0',
    };
  }

  nextId(): number {
    return ++this.lastId;
  }

  createRepository(owner: string, name: string, installation: number): Repository {
    const repository = new Repository(this, owner, name, installation);
    this.repositories.push(repository);
    return repository;
  }

  issueToken(installation: number, permissions = this.grant.permissions): string {
    const token = `ghs_${randomUUID()}`;
    this.tokens.set(token, { installation, permissions });
    return token;
  }

  isSignedByApp(jwt: string): boolean {
    const [header, claims = '', signature = ''] = jwt.split('.');
    return (
      verify('sha256', Buffer.from(`${header}.${claims}`), keys().publicKey, Buffer.from(signature, 'base64url')) &&
      Number(JSON.parse(Buffer.from(claims, 'base64url').toString()).iss) === this.appId
    );
  }

  emit(event: string, payload: Payload): void {
    void this.deliver({ guid: randomUUID(), event, payload });
  }

  /** One attempt, never repeated. Sending an earlier delivery is a redelivery. */
  async deliver(
    message: Pick<Delivery, 'guid' | 'event' | 'payload'>,
    secret: string = this.webhookSecret,
  ): Promise<number> {
    const { guid, event, payload } = message;
    const count = this.deliveries.length;
    const delivery: Delivery = { id: FIRST_DELIVERY_ID + BigInt(count), guid, event, payload, at: Date.now() };
    this.deliveries.push(delivery);
    const url = this.webhookUrls[count % this.webhookUrls.length];
    const body = JSON.stringify(payload);
    const headers = {
      'content-type': 'application/json',
      'x-github-event': event,
      'x-github-delivery': guid,
      'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
    };
    const started = performance.now();
    const response = url ? await fetch(url, { method: 'POST', headers, body }).catch(() => undefined) : undefined;
    await response?.arrayBuffer().catch(() => {});
    delivery.ms = performance.now() - started;
    delivery.status = response?.status ?? 0;
    return delivery.status;
  }
}
