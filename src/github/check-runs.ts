import type { Api, Repository } from './api.ts';
import { encodeFields } from './marker.ts';

/** What a run was made for. It is kept in the run's `external_id`. */
export interface RunLabel {
  /** The pull request whose job made it. Absent for a merge group. */
  readonly pull?: number;
  /** Stands for everything that the verdict speaks for: the pull requests on the commit, and their base branches. */
  readonly scope: string;
  /** Stands for the event that asked for a fresh verdict. */
  readonly ask?: string;
  /** It ended without a verdict, and another try may reach one. */
  readonly retry?: boolean;
}

export interface RunState extends RunLabel {
  readonly id: number;
  readonly isCompleted: boolean;
}

export interface Run extends RunState {
  readonly output: Output;
  readonly annotationCount: number;
}

export interface Output {
  readonly title: string;
  readonly summary: string;
  readonly text: string;
}

export interface Annotation {
  readonly path: string;
  readonly start_line: number;
  readonly end_line: number;
  readonly annotation_level: 'notice' | 'warning' | 'failure';
  readonly title: string;
  readonly message: string;
}

export interface Button {
  readonly label: string;
  readonly description: string;
  readonly identifier: string;
}

export interface Result {
  /** Never `neutral` or `skipped`: both satisfy a required check. */
  readonly conclusion: 'success' | 'failure' | 'cancelled';
  readonly output: Output;
  readonly annotations?: readonly Annotation[];
  readonly buttons?: readonly Button[];
  readonly retry?: boolean;
}

const ANNOTATIONS_PER_REQUEST = 50;

export function labelOf(externalId: string | null): RunLabel {
  const fields = new URLSearchParams(externalId ?? '');
  return {
    pull: Number(fields.get('pull')) || undefined,
    scope: fields.get('scope') ?? '',
    ask: fields.get('ask') ?? undefined,
    retry: fields.has('retry'),
  };
}

function externalIdOf({ pull, scope, ask, retry }: RunLabel): string {
  return encodeFields({ pull, scope, ask, retry: retry ? 1 : undefined });
}

/** One App's check runs of one name in one repository. */
export class CheckRuns {
  constructor(
    private readonly api: Api,
    private readonly repository: Repository,
    private readonly name: string,
    /** Absent for a token, which cannot tell its own runs from another workflow's. */
    private readonly appId?: number,
  ) {}

  /** Newest first. Anyone with write access can make a run of this name, so only the App's own count. */
  async list(commit: string): Promise<Run[]> {
    return this.appId === undefined ? [] : this.named(commit);
  }

  /** `earlier` holds the runs that are known to exist, so that one made despite a 502 can be told from them. */
  open(commit: string, label: RunLabel, output: Output, earlier: readonly Run[]): Promise<Run> {
    const external_id = externalIdOf(label);
    const request = { ...this.repository, name: this.name, head_sha: commit, external_id, output: { ...output } };
    return this.api.once<Run>(
      async (rest) => {
        const { data } = await rest.checks.create({ ...request, status: 'in_progress' });
        return { ...label, id: data.id, isCompleted: false, output, annotationCount: 0 };
      },
      async () =>
        (await this.named(commit)).find(
          (run) => !run.isCompleted && externalIdOf(run) === external_id && !earlier.some(({ id }) => id === run.id),
        ),
    );
  }

  /** The conclusion goes with the last batch, so a run is never seen finished with annotations missing. */
  async complete(run: Run, { conclusion, output, annotations = [], buttons, retry }: Result): Promise<void> {
    // Annotations are appended, so those that an interrupted try has sent are skipped.
    let sent = run.annotationCount;
    for (; annotations.length - sent > ANNOTATIONS_PER_REQUEST; sent += ANNOTATIONS_PER_REQUEST) {
      await this.update(run, run.output, annotations.slice(sent, sent + ANNOTATIONS_PER_REQUEST), sent);
    }
    const ending = { conclusion, external_id: externalIdOf({ ...run, retry }), actions: buttons && [...buttons] };
    await this.update(run, output, annotations.slice(sent), sent, ending);
  }

  /** Changes what a completed run says, but not its conclusion. */
  amend(run: Run, output: Output, buttons: readonly Button[]): Promise<void> {
    return this.update(run, output, [], 0, { actions: [...buttons] });
  }

  private async update(run: Run, output: Output, annotations: Annotation[], sent: number, more = {}): Promise<void> {
    const address = { ...this.repository, check_run_id: run.id };
    await this.api.once<unknown>(
      (rest) => rest.checks.update({ ...address, ...more, output: { ...output, annotations } }),
      async () => {
        const current = annotations.length ? await this.api.rest((rest) => rest.checks.get(address)) : undefined;
        return current && current.output.annotations_count > sent ? current : undefined;
      },
    );
  }

  private async named(commit: string): Promise<Run[]> {
    const query = { ...this.repository, ref: commit, check_name: this.name, app_id: this.appId };
    const found = this.api.pages(
      (rest, page) => rest.checks.listForRef({ ...query, ...page, filter: 'all' }),
      (data) => data.check_runs,
    );
    const runs: Run[] = [];
    for await (const { id, status, external_id, output } of found) {
      runs.push({
        ...labelOf(external_id),
        id,
        isCompleted: status === 'completed',
        output: { title: output.title ?? '', summary: output.summary ?? '', text: output.text ?? '' },
        annotationCount: output.annotations_count,
      });
    }
    return runs.sort((a, b) => b.id - a.id);
  }
}
