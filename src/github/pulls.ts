import type { Api, Connection, Repository } from './api.ts';
import { labelOf, type RunState } from './check-runs.ts';

export interface Pull {
  readonly pull: number;
  readonly isOpen: boolean;
  readonly head: string;
  readonly baseBranch: string;
  /** Where the base branch is now. The pull request's own `base.sha` can be old. */
  readonly baseTip: string;
}

export interface SweptPull extends Pull {
  /** The App's runs on each of its last few commits, newest first. */
  readonly runs: ReadonlyMap<string, readonly RunState[]>;
}

interface PullNode {
  number: number;
  state: string;
  headRefOid: string;
  baseRefName: string;
  baseRefOid: string;
  baseRef: { target: { oid: string } } | null;
}

interface SweptNode extends PullNode {
  commits: { nodes: { commit: { oid: string; checkSuites: { nodes: { checkRuns: { nodes: RunNode[] } }[] } } }[] };
}

interface RunNode {
  databaseId: number;
  status: string;
  externalId: string | null;
}

const FIELDS = 'number state headRefOid baseRefName baseRefOid baseRef { target { oid } }';
const NEWEST_OPEN = 'states: OPEN, orderBy: {field: UPDATED_AT, direction: DESC}';

const PULL = `query Pull($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) {
    url
    pullRequest(number: $number) { ${FIELDS} }
    pullRequests(first: 100, ${NEWEST_OPEN}) { pageInfo { hasNextPage endCursor } nodes { ${FIELDS} } }
  }
}`;

const OPEN_PULLS = `query OpenPulls($owner: String!, $repo: String!, $after: String) {
  repository(owner: $owner, name: $repo) {
    pullRequests(first: 100, after: $after, states: OPEN) { pageInfo { hasNextPage endCursor } nodes { ${FIELDS} } }
  }
}`;

const SWEEP = `query Sweep($owner: String!, $repo: String!, $appId: Int!, $checkName: String!, $after: String) {
  repository(owner: $owner, name: $repo) {
    pullRequests(first: 50, after: $after, states: OPEN) {
      pageInfo { hasNextPage endCursor }
      nodes { ${FIELDS} commits(last: 3) { nodes { commit { oid
        checkSuites(last: 2, filterBy: {appId: $appId}) { nodes {
          checkRuns(last: 20, filterBy: {checkName: $checkName, checkType: ALL}) { nodes { databaseId status externalId } }
        } }
      } } } }
    }
  }
}`;

type PullsData<Node> = { repository: { pullRequests: Connection<Node> } };

const pullsIn = <Node>(data: PullsData<Node>): Connection<Node> => data.repository.pullRequests;

function pullOf({ number, state, headRefOid, baseRefName, baseRefOid, baseRef }: PullNode): Pull {
  const baseTip = baseRef?.target.oid ?? baseRefOid;
  return { pull: number, isOpen: state === 'OPEN', head: headRefOid, baseBranch: baseRefName, baseTip };
}

export interface PullAmongOthers {
  readonly own: Pull;
  /** The open pull requests that changed last. No route finds those from forks by their commit. */
  readonly recent: readonly Pull[];
  readonly hasOlder: boolean;
  readonly webUrl: string;
}

export async function readPull(api: Api, repository: Repository, number: number): Promise<PullAmongOthers> {
  type Data = PullsData<PullNode> & { repository: { url: string; pullRequest: PullNode } };
  const data = await api.graphql<Data>(PULL, { ...repository, number });
  const { nodes, pageInfo } = pullsIn(data);
  const { url, pullRequest } = data.repository;
  return { own: pullOf(pullRequest), recent: nodes.map(pullOf), hasOlder: pageInfo.hasNextPage, webUrl: url };
}

export async function openPulls(api: Api, repository: Repository): Promise<Pull[]> {
  return (await api.nodes(OPEN_PULLS, { ...repository }, pullsIn<PullNode>)).map(pullOf);
}

export async function openPullsWithRuns(
  api: Api,
  repository: Repository,
  check: { readonly appId: number; readonly checkName: string },
): Promise<SweptPull[]> {
  const stateOf = ({ databaseId, status, externalId }: RunNode): RunState => ({
    ...labelOf(externalId),
    id: databaseId,
    isCompleted: status === 'COMPLETED',
  });
  return (await api.nodes(SWEEP, { ...repository, ...check }, pullsIn<SweptNode>)).map((node) => ({
    ...pullOf(node),
    runs: new Map(
      node.commits.nodes.map(({ commit }) => [
        commit.oid,
        commit.checkSuites.nodes.flatMap((suite) => suite.checkRuns.nodes.map(stateOf)).sort((a, b) => b.id - a.id),
      ]),
    ),
  }));
}
