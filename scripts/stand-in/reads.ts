import { runJson } from './repository.ts';
import { type Call, found, pageOf, type Route } from './route.ts';

function compare({ repository: { git }, argument }: Call): object {
  const [base = '', head = ''] = argument.split('...');
  const sha = found(git.mergeBase(base, head));
  return { merge_base_commit: { sha }, files: git.diff(sha, head).slice(0, 300) };
}

function tree({ github, repository, argument, query }: Call): object {
  const recursive = query.has('recursive');
  const entries = found(repository.git.list(argument, recursive));
  const limit = recursive ? github.treeLimit : entries.length;
  return { tree: entries.slice(0, limit), truncated: entries.length > limit };
}

function runs({ repository, argument, query }: Call): object {
  const appId = Number(query.get('app_id'));
  const matching = repository.runs
    .filter((run) => run.head === argument && run.name === query.get('check_name') && (!appId || run.appId === appId))
    .reverse();
  return { check_runs: pageOf(query.get('filter') === 'all' ? matching : matching.slice(0, 1), query).map(runJson) };
}

function permission({ repository, argument }: Call): object {
  const role_name = found(repository.roles.get(argument));
  return { role_name, permission: { maintain: 'write', triage: 'read' }[role_name] ?? role_name };
}

function deliveries({ github, query }: Call): object {
  const failed = github.deliveries.filter(({ status }) => status !== undefined && status !== 200).reverse();
  return pageOf(failed, query).map(({ id, guid, event, payload, at }) => ({
    id,
    guid,
    event,
    action: payload.action,
    status: 'failed',
    delivered_at: new Date(at).toISOString(),
  }));
}

export const READS: Record<string, Route> = {
  app: { at: 'GET /app', needs: 'app', answer: ({ github }) => github.grant },
  installations: {
    at: 'GET /app/installations',
    needs: 'app',
    answer: ({ github, query }) =>
      pageOf([...new Set(github.repositories.map((each) => each.installation))], query).map((id) => ({
        id,
        ...github.grant,
      })),
  },
  deliveries: { at: 'GET /app/hook/deliveries', needs: 'app', answer: deliveries },
  delivery: {
    at: 'GET /app/hook/deliveries/*',
    needs: 'app',
    answer: ({ github, argument }) => ({ request: found(github.deliveries.find(({ id }) => String(id) === argument)) }),
  },
  repositories: {
    at: 'GET /installation/repositories',
    needs: 'metadata:read',
    answer: ({ github, installation, query }) => {
      const granted = github.repositories.filter((each) => each.installation === installation);
      return { repositories: pageOf(granted, query).map(({ json }) => json) };
    },
  },
  permission: { at: 'GET ~/collaborators/*/permission', needs: 'metadata:read', answer: permission },
  compare: { at: 'GET ~/compare/*', needs: 'contents:read', answer: compare },
  tree: { at: 'GET ~/git/trees/*', needs: 'contents:read', answer: tree },
  blob: {
    at: 'GET ~/git/blobs/*',
    needs: 'contents:read',
    answer: ({ repository, argument }) => ({ content: found(repository.git.blobs.get(argument)).toString('base64') }),
  },
  branch: {
    at: 'GET ~/git/ref/heads/*',
    needs: 'contents:read',
    answer: ({ repository, argument }) => ({ object: { sha: found(repository.branches.get(argument)) } }),
  },
  branches: {
    at: 'GET ~/git/matching-refs/heads/*',
    needs: 'contents:read',
    answer: ({ repository, argument }) =>
      [...repository.branches]
        .filter(([name]) => name.startsWith(argument))
        .map(([name, sha]) => ({ ref: `refs/heads/${name}`, object: { sha } })),
  },
  files: {
    at: 'GET ~/pulls/*/files',
    needs: 'pull_requests:read',
    answer: ({ repository, argument, query }) =>
      pageOf(repository.files(found(repository.pulls[Number(argument) - 1])).slice(0, 3000), query),
  },
  runs: { at: 'GET ~/commits/*/check-runs', needs: 'checks:read', answer: runs },
  run: {
    at: 'GET ~/check-runs/*',
    needs: 'checks:read',
    answer: ({ repository, argument }) => runJson(found(repository.runs.find(({ id }) => String(id) === argument))),
  },
};
