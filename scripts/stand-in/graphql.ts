// The App's GraphQL operations, known by name. They are answered, not parsed or checked against GitHub's schema.
import type { Pull, Repository } from './repository.ts';
import { type Call, found, type Route } from './route.ts';

type Operation = Call<{ query: string; variables: Record<string, string | number | null> }>;

function connection<T>(items: readonly T[], { body }: Operation, node: (item: T) => object): object {
  const start = Number(body.variables.after ?? 0);
  const end = start + Number(/first: (\d+)/.exec(body.query)?.[1]);
  return {
    nodes: items.slice(start, end).map(node),
    pageInfo: { hasNextPage: end < items.length, endCursor: `${end}` },
  };
}

function pullNode({ branches }: Repository, { number, isOpen, head, base }: Pull): object {
  const baseRef = { target: { oid: branches.get(base) } };
  return { number, state: isOpen ? 'OPEN' : 'CLOSED', headRefOid: head, baseRefName: base, baseRef };
}

function openPulls(call: Operation, more = (_: Pull): object => ({})): object {
  const { repository, body } = call;
  const pulls = repository.pulls.filter(({ isOpen }) => isOpen);
  if (body.query.includes('UPDATED_AT')) pulls.sort((a, b) => b.updated - a.updated);
  return connection(pulls, call, (pull) => ({ ...pullNode(repository, pull), ...more(pull) }));
}

function lastCommits({ repository, body }: Operation, pull: Pull): object {
  const nodes = repository.git
    .history(pull.head)
    .slice(0, 3)
    .map((oid) => {
      const runs = repository
        .runsOn({ head: oid })
        .filter(({ name }) => name === body.variables.checkName)
        .map(({ id, conclusion, externalId }) => ({
          databaseId: id,
          status: conclusion ? 'COMPLETED' : 'IN_PROGRESS',
          externalId,
        }));
      return { commit: { oid, checkSuites: { nodes: [{ checkRuns: { nodes: runs } }] } } };
    });
  return { commits: { nodes } };
}

function pull(call: Operation): object {
  const { github, repository, body } = call;
  return {
    url: `${github.origin}/${repository.owner}/${repository.name}`,
    pullRequest: pullNode(repository, found(repository.pulls[Number(body.variables.number) - 1])),
    pullRequests: openPulls(call),
  };
}

function threads(call: Operation): object {
  const { repository, body } = call;
  const owner = found(repository.pulls[Number(body.variables.pull_number) - 1]);
  const reviewThreads = connection(owner.comments, call, (comment) => ({
    path: comment.path,
    isResolved: Boolean(comment.isResolved),
    isOutdated: repository.isOutdated(owner, comment),
    comments: { nodes: [{ id: comment.id, body: comment.body, viewerDidAuthor: comment.isByApp }] },
  }));
  return { pullRequest: { reviewThreads } };
}

/** As on GitHub, a binary file has no text and a long one is cut. */
function blobs({ repository, body }: Operation): object {
  const fields = Array.from(body.query.matchAll(/(\w+): object\(oid: "(\w+)"\)/g), ([, alias, id = '']) => {
    const bytes = repository.git.blobs.get(id);
    return [alias, bytes ? { text: bytes.includes(0) ? null : bytes.subarray(0, 512_000).toString() } : null];
  });
  return Object.fromEntries(fields);
}

function retire({ github, installation, body: { variables } }: Operation): object {
  const granted = github.repositories.filter((each) => each.installation === installation);
  const comments = granted.flatMap(({ pulls }) => pulls.flatMap((each) => each.comments));
  for (let n = 0; `id${n}` in variables; n++) {
    const comment = found(comments.find(({ id, isByApp }) => isByApp && id === variables[`id${n}`]));
    Object.assign(comment, { body: variables[`body${n}`], isMinimized: true });
  }
  return { data: {} };
}

const query = (needs: Route['needs'], fields: (call: Operation) => object): Route => ({
  needs,
  answer: (call) => ({ data: { repository: fields(call) } }),
});

export const OPERATIONS: Record<string, Route> = {
  Pull: query('pull_requests:read', pull),
  OpenPulls: query('pull_requests:read', (call) => ({ pullRequests: openPulls(call) })),
  Sweep: query('checks:read', (call) => ({ pullRequests: openPulls(call, (each) => lastCommits(call, each)) })),
  Threads: query('pull_requests:read', threads),
  Blobs: query('contents:read', blobs),
  Retire: { needs: 'pull_requests:write', answer: retire },
};
