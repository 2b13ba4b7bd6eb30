import { GitHubError, RateLimited } from '../github/transport.ts';

type Write = ((fields: object, message: string) => void) & ((message: string) => void);

export interface Log {
  readonly debug: Write;
  readonly info: Write;
  readonly warn: Write;
  readonly error: Write;
}

/** What may be logged of an error. Its message is left out unless we wrote it, since it can quote a manifest. */
export function describeError(error: unknown): { error: string; reason?: string; stack?: string[] } {
  if (error instanceof GitHubError || error instanceof RateLimited) return { error: error.name, reason: error.message };
  if (!(error instanceof Error)) return { error: typeof error };
  const lines = (error.stack ?? '').split('\n').slice(error.message.split('\n').length);
  return { error: error.name, stack: lines.slice(0, 8).map((line) => line.trim()) };
}
