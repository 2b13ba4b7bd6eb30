import { planComments } from '../../github/comment-plan.ts';
import { hunksFor } from '../../github/comparison.ts';
import { postReview, readThreads, retire, type Thread } from '../../github/threads.ts';
import { GitHubError, RateLimited } from '../../github/transport.ts';
import { describeError } from '../log.ts';
import type { Assessment } from './assess.ts';
import type { Context } from './context.ts';

/** The verdict must not depend on comments, so GitHub's failures end here. The check then annotates every finding. */
async function orNothing<T>({ log }: Context, step: Promise<T>): Promise<T | undefined> {
  try {
    return await step;
  } catch (error) {
    if (!(error instanceof GitHubError || error instanceof RateLimited)) throw error;
    log.warn(describeError(error), 'comments could not be brought up to date');
    return undefined;
  }
}

/** Undefined if there are to be no comments, as when the earlier ones cannot be read and might be repeated. */
export async function earlierThreads(context: Context, pull: number | undefined): Promise<Thread[] | undefined> {
  const { api, repository, checkName, postsComments } = context;
  if (!pull || !postsComments) return undefined;
  return orNothing(context, readThreads(api, { ...repository, pull_number: pull }, checkName));
}

/** Posts what is new and marks what is fixed. Gives the findings that a comment now shows. */
export async function updateComments(
  context: Context,
  head: string,
  { change, comparison, review }: Assessment,
  threads: readonly Thread[] | undefined,
): Promise<ReadonlySet<string>> {
  if (!threads || !change.pull) return new Set();
  const { api, repository, checkName } = context;
  const pull = { ...repository, pull_number: change.pull };
  const files = review.findings.flatMap(({ file, fix }) => [file, ...(fix?.patches ?? []).map((patch) => patch.file)]);
  const hunks = (await orNothing(context, hunksFor(api, pull, comparison, files))) ?? comparison.hunks;
  const plan = planComments(review, { checkName, head, threads, hunks });
  const [isPosted] = await Promise.all([
    plan.review &&
      orNothing(
        context,
        postReview(api, pull, plan.review, checkName).then(() => true),
      ),
    orNothing(context, retire(api, plan.retirements)),
  ]);
  return new Set([...plan.standing, ...(isPosted ? plan.posted : [])]);
}
