import { type CheckRun, type Comment, runJson } from './repository.ts';
import { type Call, demand, found, type Route } from './route.ts';

interface RunInput {
  name: string;
  head_sha: string;
  external_id?: string;
  conclusion?: string;
  output?: CheckRun['output'] & { annotations?: (CheckRun['annotations'][number] & { end_line: number })[] };
  actions?: { label: string; identifier: string; description: string }[];
}

interface ReviewInput {
  commit_id: string;
  event?: string;
  body: string;
  comments: { path: string; start_line?: number; line: number; body: string }[];
}

const fits = (text = ''): boolean => Buffer.byteLength(text) <= 65_535;

function update(run: CheckRun, { external_id, conclusion, output, actions }: RunInput): object {
  const { annotations = [], ...texts } = output ?? {};
  demand(!output || (output.title && output.summary), 'output needs a title and a summary');
  demand(fits(output?.summary) && fits(output?.text), 'output is too long');
  demand(annotations.length <= 50, 'too many annotations');
  demand(
    annotations.every((each) => each.message && each.start_line >= 1 && each.start_line <= each.end_line),
    'an annotation is invalid',
  );
  demand(
    (actions ?? []).every(
      (each) => each.label.length <= 20 && each.identifier.length <= 20 && each.description.length <= 40,
    ),
    'the text of an action is too long',
  );
  demand(!run.conclusion || !conclusion || conclusion === run.conclusion, 'the run has a conclusion already');
  run.annotations.push(...annotations);
  run.output = output ? texts : run.output;
  run.externalId = external_id ?? run.externalId;
  run.conclusion = conclusion ?? run.conclusion;
  run.actions = actions ?? [];
  return runJson(run);
}

function createRun({ github, repository, body }: Call<RunInput>): object {
  demand(repository.git.history(body.head_sha).length, 'head_sha is not a commit');
  const identity = { id: github.nextId(), appId: github.appId, name: body.name, head: body.head_sha };
  const run = { ...identity, externalId: '', output: {}, annotations: [], actions: [] };
  const json = update(run, body);
  repository.runs.push(run);
  return json;
}

/** One bad comment refuses the whole review. */
function createReview({ github, repository, argument, body: review }: Call<ReviewInput>): object {
  const pull = found(repository.pulls[Number(argument) - 1]);
  const commit = review.commit_id;
  demand(repository.git.history(pull.head).includes(commit), 'commit_id is not part of the pull request');
  demand(review.event === 'COMMENT' && review.body && fits(review.body), 'the review needs an event and a body');
  const files = repository.files(pull, commit);
  const comments = review.comments.map(({ path, start_line, line, body }): Comment => {
    const startLine = start_line ?? line;
    const hunks = files.find(({ filename }) => filename === path)?.hunks ?? [];
    demand(start_line === undefined || start_line < line, 'start_line must precede line');
    demand(
      hunks.some(([first, last]) => first <= startLine && line <= last),
      'the lines must be part of one hunk of the diff',
    );
    demand(body && fits(body), 'a comment is empty or too long');
    return { id: `comment-${github.nextId()}`, commit, path, startLine, line, body, isByApp: true };
  });
  pull.reviews.push({ commit, body: review.body });
  pull.comments.push(...comments);
  return { id: github.nextId() };
}

export const WRITES: Record<string, Route> = {
  token: {
    at: 'POST /app/installations/*/access_tokens',
    needs: 'app',
    answer: ({ github, argument }) => ({
      token: github.issueToken(Number(argument)),
      expires_at: new Date(Date.now() + 3_600_000).toISOString(),
      permissions: github.grant.permissions,
    }),
  },
  register: {
    at: 'POST /app-manifests/*/conversions',
    needs: 'nothing',
    answer: ({ github, argument }) => {
      demand(argument === github.manifestCode, 'the code is unknown');
      const { appId: id, privateKey: pem, webhookSecret: webhook_secret, origin } = github;
      return { id, pem, webhook_secret, html_url: `${origin}/github-apps/awx-policy-bot` };
    },
  },
  createRun: { at: 'POST ~/check-runs', needs: 'checks:write', answer: createRun },
  updateRun: {
    at: 'PATCH ~/check-runs/*',
    needs: 'checks:write',
    answer: ({ github, repository, argument, body }: Call<RunInput>) =>
      update(found(repository.runs.find(({ id, appId }) => String(id) === argument && appId === github.appId)), body),
  },
  createReview: { at: 'POST ~/pulls/*/reviews', needs: 'pull_requests:write', answer: createReview },
};
