import { setTimeout as sleep } from 'node:timers/promises';
import type { Octokit } from '@octokit/rest';
import { classify, incomplete, RateLimited } from './transport.ts';

/** What Probot's client and @octokit/rest have in common. */
export type Client = Pick<Octokit, 'rest' | 'graphql'>;

export interface Repository {
  readonly owner: string;
  readonly repo: string;
}

export interface Patience {
  /** The first wait after a failure. Each later one is twice as long. */
  readonly retryMs: number;
  /** A rate limit that lasts longer is thrown as `RateLimited`, not waited for. */
  readonly pauseMs: number;
  /** The least time between two reviews. */
  readonly postGapMs: number;
}

export const DEFAULT_PATIENCE: Patience = { retryMs: 250, pauseMs: 30_000, postGapMs: 1000 };
const ATTEMPTS = 6;
const GIVE_UP_MS = 20_000;
const PAGE_SIZE = 100;

/** One token's client, with the limits that all its requests share. */
export interface Account {
  readonly client: Client;
  readonly patience: Patience;
  pausedUntil: number;
  nextPostAt: number;
}

export function accountOf(client: Client, patience: Patience): Account {
  return { client, patience, pausedUntil: 0, nextPostAt: 0 };
}

export interface Connection<Node> {
  readonly nodes: readonly Node[];
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | null };
}

type Rest = Client['rest'];
type Variables = Readonly<Record<string, unknown>>;

/** Octokit hands over a body that is not JSON as text. */
function parsed<T>(data: T): T {
  if (typeof data !== 'object' || data === null) throw incomplete();
  return data;
}

/** Requests on behalf of one job. It owns all retries: Octokit's own would repeat a write that took effect. */
export class Api {
  constructor(
    private readonly account: Account,
    private readonly signal: AbortSignal,
  ) {}

  /** For a request that is harmless to repeat. */
  rest<T>(send: (rest: Rest) => Promise<{ data: T }>): Promise<T> {
    return this.persist(async ({ rest }) => parsed((await send(rest)).data));
  }

  graphql<T>(document: string, variables: Variables): Promise<T> {
    return this.persist(async ({ graphql }) => parsed(await graphql<T>(document, variables)));
  }

  /** Each item of a REST list. A page is fetched only when it is needed. */
  async *pages<Data, Item>(
    send: (rest: Rest, page: { page: number; per_page: number }) => Promise<{ data: Data }>,
    itemsOf: (data: Data) => readonly Item[],
  ): AsyncGenerator<Item> {
    for (let page = 1; ; page++) {
      const items = itemsOf(await this.rest((rest) => send(rest, { page, per_page: PAGE_SIZE })));
      yield* items;
      if (items.length < PAGE_SIZE) return;
    }
  }

  /** Every node of a GraphQL connection. The document takes the cursor as `$after`. */
  async nodes<Data, Node>(
    document: string,
    variables: Variables,
    connectionOf: (data: Data) => Connection<Node>,
  ): Promise<Node[]> {
    const nodes: Node[] = [];
    for (let after: string | null = null; ;) {
      const page: Connection<Node> = connectionOf(await this.graphql<Data>(document, { ...variables, after }));
      nodes.push(...page.nodes);
      if (!page.pageInfo.hasNextPage) return nodes;
      after = page.pageInfo.endCursor;
    }
  }

  /** For a write that must not happen twice. After a doubtful failure, `find` looks for its effect first. */
  once<T>(send: (rest: Rest) => Promise<T>, find: () => Promise<T | undefined>): Promise<T> {
    return this.persist(({ rest }) => send(rest), find);
  }

  /** Waits for this token's turn to post content, which GitHub limits most tightly. */
  async turnToPost(): Promise<void> {
    const turn = Math.max(Date.now(), this.account.nextPostAt);
    this.account.nextPostAt = turn + this.account.patience.postGapMs;
    await this.wait(turn - Date.now());
  }

  async wait(ms: number): Promise<void> {
    if (ms > 0) await sleep(ms, undefined, { signal: this.signal }).catch(() => {});
    this.signal.throwIfAborted();
  }

  /** Calls `send` until it succeeds, fails for good or has taken too long. `attempt` counts from 0. */
  async persist<T>(
    send: (client: Client, attempt: number) => Promise<T>,
    find?: () => Promise<T | undefined>,
  ): Promise<T> {
    const { account } = this;
    let spent = 0;
    for (let attempt = 0; ; attempt++) {
      await this.pause();
      const started = Date.now();
      try {
        return await this.abortable(send(account.client, attempt));
      } catch (thrown) {
        const error = classify(thrown);
        spent += Date.now() - started;
        const isLast = attempt + 1 >= ATTEMPTS || spent > GIVE_UP_MS;
        if (error instanceof RateLimited) {
          account.pausedUntil = Math.max(account.pausedUntil, error.until);
          if (isLast) throw error;
          continue;
        }
        if (isLast || !error.isTransient) throw error;
      }
      await this.wait(account.patience.retryMs * 2 ** attempt);
      const effect = await find?.();
      if (effect !== undefined) return effect;
    }
  }

  private async pause(): Promise<void> {
    const { account } = this;
    this.signal.throwIfAborted();
    while (account.pausedUntil > Date.now()) {
      const left = account.pausedUntil - Date.now();
      if (left > account.patience.pauseMs) throw new RateLimited(account.pausedUntil);
      await this.wait(left);
    }
  }

  private abortable<T>(request: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(this.signal.reason);
      this.signal.addEventListener('abort', abort);
      request.then(resolve, reject).finally(() => this.signal.removeEventListener('abort', abort));
    });
  }
}
