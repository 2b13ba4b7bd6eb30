import type { GitHub } from './github.ts';
import type { Repository } from './repository.ts';

export interface Call<Body = unknown> {
  readonly github: GitHub;
  readonly installation: number;
  /** Throws a 404 unless the caller may see the repository that it named. */
  readonly repository: Repository;
  /** What the route's pattern captured. */
  readonly argument: string;
  readonly query: URLSearchParams;
  readonly body: Body;
}

export interface Route {
  /** `app` stands for the App's own signature, `nothing` for no credentials, and the rest for a token's permission. */
  readonly needs: 'app' | 'nothing' | `${string}:${'read' | 'write'}`;
  /** A method and a path below /api/v3, where `~` is the repository and `*` the argument. Absent for GraphQL. */
  readonly at?: string;
  answer(call: Call<never>): unknown;
}

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function found<T>(value: T | undefined): T {
  if (value === undefined) throw new Refusal(404, 'Not Found');
  return value;
}

export function demand(condition: unknown, otherwise: string): void {
  if (!condition) throw new Refusal(422, otherwise);
}

export function pageOf<T>(items: readonly T[], query: URLSearchParams): T[] {
  const size = Math.min(100, Number(query.get('per_page') ?? 30));
  const page = Number(query.get('page') ?? 1);
  return items.slice((page - 1) * size, page * size);
}
