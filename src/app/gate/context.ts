import type { Api, Repository } from '../../github/api.ts';
import type { ObjectCache } from '../../github/cache.ts';
import type { CheckRuns } from '../../github/check-runs.ts';
import type { Evaluator } from '../evaluation/evaluator.ts';
import type { Log } from '../log.ts';

export type Checks = Pick<CheckRuns, 'list' | 'open' | 'complete' | 'amend'>;

/** What one job works with. The App and the `review` command differ only in how they fill it in. */
export interface Context {
  readonly api: Api;
  readonly repository: Repository;
  readonly checkName: string;
  readonly checks: Checks;
  /** The same checks, still usable once `signal` has aborted. */
  readonly checksAfterAbort: () => Checks;
  readonly postsComments: boolean;
  /** Only an App hears of a press on a button. */
  readonly offersButton: boolean;
  readonly evaluator: Evaluator;
  readonly cache: ObjectCache;
  readonly signal: AbortSignal;
  readonly log: Log;
}
