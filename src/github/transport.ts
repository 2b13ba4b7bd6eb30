/** GitHub itself gives up on a request after 10 s. */
const TIMEOUT_MS = 12_000;
const DEFAULT_PAUSE_MS = 60_000;
const API_VERSION = '2022-11-28';

/**
 * A `fetch` for Octokit, which sets no timeout and takes a body that was cut off for an empty, successful answer.
 * Reading the whole body first turns both into errors.
 */
export async function wholeFetch(url: string, init: RequestInit): Promise<Response> {
  const headers = { ...init.headers, 'x-github-api-version': API_VERSION };
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(new Error('No answer in time')), TIMEOUT_MS);
  try {
    const response = await fetch(url, { ...init, headers, signal: timeout.signal });
    const text = await response.text();
    return Object.assign(response, { text: async () => text });
  } finally {
    clearTimeout(timer);
  }
}

/** A request that did not succeed. Its message is ours alone: GitHub's own can quote what was sent. */
export class GitHubError extends Error {
  override name = 'GitHubError';

  constructor(
    message: string,
    /** Absent for an answer that was incomplete. */
    readonly status?: number,
  ) {
    super(message);
  }

  /** The same request may succeed later. If it was a write, it may also have taken effect. */
  get isTransient(): boolean {
    return this.status === undefined || this.status >= 500;
  }
}

export class RateLimited extends Error {
  override name = 'RateLimited';

  constructor(readonly until: number) {
    super(`GitHub's rate limit lasts until ${new Date(until).toISOString()}`);
  }
}

export const isRefusal = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof GitHubError && statuses.includes(error.status ?? 0);

type HeaderValues = Readonly<Record<string, string | undefined>>;

/** What Octokit's REST and GraphQL errors may hold. */
interface OctokitError extends Error {
  readonly status?: number;
  readonly response?: { readonly headers?: HeaderValues };
  readonly headers?: HeaderValues;
  readonly errors?: readonly { readonly type?: string }[];
}

const GRAPHQL_STATUS: Readonly<Record<string, number>> = {
  FORBIDDEN: 403,
  INSUFFICIENT_SCOPES: 403,
  NOT_FOUND: 404,
  UNPROCESSABLE: 422,
  RATE_LIMIT: 429,
  RATE_LIMITED: 429,
};

function limitEnd(error: OctokitError, status: number | undefined): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const headers = error.response?.headers ?? error.headers ?? {};
  const retryAfter = Number(headers['retry-after']);
  if (retryAfter >= 0) return Date.now() + retryAfter * 1000;
  const reset = Number(headers['x-ratelimit-reset']);
  if (headers['x-ratelimit-remaining'] === '0' && reset) return Math.max(reset * 1000, Date.now()) + 1000;
  // A secondary limit may come with no header, and then only its wording tells it from a missing permission.
  return status === 429 || /rate limit/i.test(error.message) ? Date.now() + DEFAULT_PAUSE_MS : undefined;
}

/** Turns what Octokit threw into one of the errors above. Anything else is thrown again. */
export function classify(thrown: unknown): GitHubError | RateLimited {
  if (thrown instanceof GitHubError) return thrown;
  const error = thrown as OctokitError;
  if (error.status === undefined && error.name !== 'GraphqlResponseError') throw thrown;
  const status = error.status ?? error.errors?.map(({ type }) => GRAPHQL_STATUS[type ?? '']).find(Boolean);
  const until = limitEnd(error, status);
  if (until !== undefined) return new RateLimited(until);
  return status && error.response ? new GitHubError(`GitHub answered with status ${status}`, status) : incomplete();
}

export const incomplete = (): GitHubError => new GitHubError('GitHub gave no complete answer');
