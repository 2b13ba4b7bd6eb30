import type { Api, Connection, Repository } from './api.ts';
import { markerOf } from './marker.ts';
import { isRefusal } from './transport.ts';

export interface PullAddress extends Repository {
  readonly pull_number: number;
}

/** A thread that we started about one finding. */
export interface Thread {
  readonly commentId: string;
  readonly body: string;
  readonly fingerprint: string;
  /** The commit whose review started it. */
  readonly commit: string;
  readonly file: string;
  readonly isFixed: boolean;
  readonly isResolved: boolean;
  readonly isOutdated: boolean;
}

export interface NewComment {
  readonly path: string;
  readonly start_line?: number;
  readonly line: number;
  readonly body: string;
}

export interface NewReview {
  readonly commit_id: string;
  readonly body: string;
  readonly comments: readonly NewComment[];
}

export interface Retirement {
  readonly commentId: string;
  readonly body: string;
}

interface ThreadNode {
  path: string;
  isResolved: boolean;
  isOutdated: boolean;
  comments: { nodes: { id: string; body: string; viewerDidAuthor: boolean }[] };
}

const THREADS = `query Threads($owner: String!, $repo: String!, $pull_number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $pull_number) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { path isResolved isOutdated comments(first: 1) { nodes { id body viewerDidAuthor } } }
    }
  } }
}`;

const RETIREMENTS_PER_REQUEST = 10;

/** Our threads, resolved ones too. Anyone can write a marker, so it counts only in a comment of our own. */
export async function readThreads(api: Api, pull: PullAddress, checkName: string): Promise<Thread[]> {
  type Data = { repository: { pullRequest: { reviewThreads: Connection<ThreadNode> } } };
  const nodes = await api.nodes(THREADS, { ...pull }, (data: Data) => data.repository.pullRequest.reviewThreads);
  return nodes.flatMap(({ path, isResolved, isOutdated, comments }) => {
    const [first] = comments.nodes;
    const marker = markerOf(first?.body);
    const fingerprint = marker.get('finding');
    if (!first?.viewerDidAuthor || !fingerprint || marker.get('check') !== checkName) return [];
    const state = { isFixed: marker.has('fixed'), isResolved, isOutdated };
    return [
      { commentId: first.id, body: first.body, fingerprint, commit: marker.get('commit') ?? '', file: path, ...state },
    ];
  });
}

/** GitHub can answer 502 for a review that it did create, so its threads are looked for before it is sent again. */
export async function postReview(api: Api, pull: PullAddress, review: NewReview, checkName: string): Promise<void> {
  await api.turnToPost();
  const comments = review.comments.map((comment) => ({
    ...comment,
    side: 'RIGHT',
    ...(comment.start_line && { start_side: 'RIGHT' }),
  }));
  await api.once<unknown>(
    (rest) => rest.pulls.createReview({ ...pull, ...review, comments, event: 'COMMENT' }),
    async () => (await readThreads(api, pull, checkName)).find(({ commit }) => commit === review.commit_id),
  );
}

/** Rewrites comments and folds them away. Resolving their threads would take write access to the code. */
export async function retire(api: Api, retirements: readonly Retirement[]): Promise<void> {
  for (let start = 0; start < retirements.length; start += RETIREMENTS_PER_REQUEST) {
    const batch = retirements.slice(start, start + RETIREMENTS_PER_REQUEST);
    const parameters = batch.map((_, n) => `$id${n}: ID!, $body${n}: String!`);
    const fields = batch.map(
      (_, n) => `
      edit${n}: updatePullRequestReviewComment(input: {pullRequestReviewCommentId: $id${n}, body: $body${n}}) { clientMutationId }
      fold${n}: minimizeComment(input: {subjectId: $id${n}, classifier: RESOLVED}) { clientMutationId }`,
    );
    const variables = batch.flatMap(({ commentId, body }, n) => [
      [`id${n}`, commentId],
      [`body${n}`, body],
    ]);
    const mutation = `mutation Retire(${parameters.join(', ')}) {${fields.join('')} }`;
    await api.graphql(mutation, Object.fromEntries(variables)).catch((error) => {
      // Each field stands alone: when folding is refused or a comment is gone, the other edits were still made.
      if (!isRefusal(error, 403, 404)) throw error;
    });
  }
}
