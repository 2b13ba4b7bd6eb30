import type { Context as Event, Probot } from 'probot';
import { ACCEPT_BUTTON } from '../github/acceptance.ts';
import { labelOf } from '../github/check-runs.ts';
import { digest } from '../github/marker.ts';
import type { Ask, InRepository, Job } from './queue/job.ts';

interface Source {
  readonly installation?: { readonly id: number };
  readonly repository: { readonly id: number; readonly name: string; readonly owner: { readonly login: string } };
}

function placeIn({ installation, repository }: Source): InRepository {
  return {
    v: 1,
    installation: installation?.id ?? 0,
    repository: { owner: repository.owner.login, repo: repository.name },
    repositoryId: repository.id,
  };
}

/** A redelivery has the same id, so it asks for nothing new. */
const askIn = ({ id }: Pick<Event, 'id'>, head: string): Ask => ({ id: digest(id), head });

/** Turns events into jobs and does nothing else, so each is answered at once. Our own writes cause none of these. */
export function listen(probot: Probot, appId: number, add: (job: Job) => Promise<void>): void {
  probot.on(
    ['pull_request.opened', 'pull_request.synchronize', 'pull_request.reopened', 'pull_request.edited'],
    (event) => {
      const { payload } = event;
      if (payload.action === 'edited' && !payload.changes?.base) return;
      const head = payload.pull_request.head.sha;
      return add({
        ...placeIn(payload),
        kind: 'pull',
        pull: payload.number,
        head,
        left: payload.action === 'synchronize' ? [payload.before] : undefined,
        ask: payload.action === 'edited' || payload.action === 'reopened' ? askIn(event, head) : undefined,
      });
    },
  );

  probot.on('pull_request.closed', ({ payload }) =>
    add({ ...placeIn(payload), kind: 'pull', pull: payload.number, left: [payload.pull_request.head.sha] }),
  );

  probot.on('merge_group.checks_requested', ({ payload }) => {
    const { head_sha, base_ref } = payload.merge_group;
    const place = placeIn(payload as Source);
    return add({ ...place, kind: 'group', head: head_sha, baseBranch: base_ref.replace(/^refs\/heads\//, '') });
  });

  probot.on(['check_run.rerequested', 'check_suite.rerequested'], (event) => {
    const { payload } = event;
    const { app, head_sha } = 'check_run' in payload ? payload.check_run : payload.check_suite;
    if (app?.id === appId) return add({ ...placeIn(payload), kind: 'rerun', ask: askIn(event, head_sha) });
  });

  probot.on('check_run.requested_action', ({ payload }) => {
    const { check_run: run, requested_action, sender } = payload;
    const { pull } = labelOf(run.external_id);
    if (run.app?.id !== appId || requested_action?.identifier !== ACCEPT_BUTTON.identifier || !pull) return;
    return add({ ...placeIn(payload), kind: 'pull', pull, clicks: [{ runId: run.id, login: sender.login }] });
  });

  probot.on(
    [
      'installation.created',
      'installation.unsuspend',
      'installation.new_permissions_accepted',
      'installation_repositories.added',
    ],
    ({ payload }) => add({ v: 1, kind: 'sweep-installation', installation: payload.installation.id }),
  );
}
