import { type ChangedFile, type Changes, Git } from './git.ts';

export interface Pull {
  readonly number: number;
  head: string;
  base: string;
  isOpen: boolean;
  updated: number;
  readonly comments: Comment[];
  readonly reviews: { readonly commit: string; readonly body: string }[];
}

export interface Comment {
  readonly id: string;
  readonly commit: string;
  readonly path: string;
  readonly startLine: number;
  readonly line: number;
  readonly isByApp: boolean;
  body: string;
  isMinimized?: boolean;
  isResolved?: boolean;
}

export interface CheckRun {
  readonly id: number;
  readonly appId: number;
  readonly name: string;
  readonly head: string;
  externalId: string;
  conclusion?: string;
  output: { title?: string; summary?: string; text?: string };
  readonly annotations: { path: string; start_line: number; message: string }[];
  actions: { label: string; identifier: string }[];
}

export interface Host {
  readonly appId: number;
  nextId(): number;
  emit(event: string, payload: { action: string } & Record<string, unknown>): void;
}

/** One repository, and what people do in it. Each action sends the event that GitHub would send. */
export class Repository {
  readonly git = new Git();
  readonly branches = new Map<string, string>();
  readonly pulls: Pull[] = [];
  readonly runs: CheckRun[] = [];
  /** The role of each collaborator. */
  readonly roles = new Map<string, string>();
  readonly id: number;

  constructor(
    private readonly host: Host,
    readonly owner: string,
    readonly name: string,
    readonly installation: number,
  ) {
    this.id = host.nextId();
  }

  get json(): object {
    return { id: this.id, name: this.name, owner: { login: this.owner } };
  }

  /** A new branch starts from main. */
  commit(branch: string, changes: Changes): string {
    const commit = this.git.commit(this.branches.get(branch) ?? this.branches.get('main'), changes);
    this.branches.set(branch, commit);
    return commit;
  }

  /** Takes the changes of a new commit, or the id of one that exists. */
  open(changes: Changes | string, base = 'main'): Pull {
    const head = typeof changes === 'string' ? changes : this.git.commit(this.branches.get(base), changes);
    const pull = { number: this.pulls.length + 1, head, base, isOpen: true, updated: 0, comments: [], reviews: [] };
    this.pulls.push(pull);
    this.announce(pull, 'opened');
    return pull;
  }

  push(pull: Pull, changes: Changes): void {
    const before = pull.head;
    pull.head = this.git.commit(before, changes);
    this.announce(pull, 'synchronize', { before });
  }

  setOpen(pull: Pull, isOpen: boolean): void {
    pull.isOpen = isOpen;
    this.announce(pull, isOpen ? 'reopened' : 'closed');
  }

  retarget(pull: Pull, base: string): void {
    const changes = { base: { ref: { from: pull.base } } };
    pull.base = base;
    this.announce(pull, 'edited', { changes });
  }

  /** Puts a pull request in the merge queue, at the front or behind another group. */
  enqueue(pull: Pull, behind?: { head: string }): { head: string } {
    const parent = behind?.head ?? this.branches.get(pull.base);
    const changes = this.files(pull).map(({ filename }) => [filename, this.git.read(pull.head, filename) ?? null]);
    const head = this.git.commit(parent, Object.fromEntries(changes));
    this.branches.set(`gh-readonly-queue/${pull.base}/pr-${pull.number}-${parent}`, head);
    const merge_group = { head_sha: head, base_sha: parent, base_ref: `refs/heads/${pull.base}` };
    this.emit('merge_group', 'checks_requested', { merge_group });
    return { head };
  }

  /** As from a fork, these events name no pull request. */
  rerun(run: CheckRun, what: 'check_run' | 'check_suite' = 'check_run'): void {
    this.emit(what, 'rerequested', { [what]: runJson(run) });
  }

  press(run: CheckRun, label: string, login: string): void {
    const requested_action = run.actions.find((action) => action.label === label);
    if (!requested_action) throw new Error(`The check has no "${label}" button.`);
    this.emit('check_run', 'requested_action', { check_run: runJson(run), requested_action, sender: { login } });
  }

  /** "Commit suggestions": one commit that replaces the lines of each comment. */
  applySuggestions(pull: Pull, comments: readonly Comment[]): void {
    const files: Record<string, string> = {};
    for (const comment of comments.toSorted((a, b) => b.line - a.line)) {
      const { path, startLine, line } = comment;
      const replacement = suggestionIn(comment);
      if (!replacement || this.isOutdated(pull, comment)) throw new Error(`No suggestion applies at ${path}:${line}.`);
      const text = files[path] ?? this.git.read(pull.head, path) ?? '';
      const lines = text.split(/\r?\n/).toSpliced(startLine - 1, line - startLine + 1, ...replacement);
      files[path] = lines.join(text.includes('\r\n') ? '\r\n' : '\n');
    }
    this.push(pull, files);
  }

  runsOn({ head }: { head: string }): CheckRun[] {
    return this.runs.filter((run) => run.head === head && run.appId === this.host.appId);
  }

  /** The newest run decides. */
  check(target: { head: string }): CheckRun | undefined {
    return this.runsOn(target).at(-1);
  }

  files(pull: Pull, head = pull.head): ChangedFile[] {
    return this.git.diff(this.git.mergeBase(this.branches.get(pull.base) ?? '', head) ?? '', head);
  }

  /** Unlike GitHub, this does not follow a line that has moved. */
  isOutdated(pull: Pull, { commit, path, startLine, line }: Comment): boolean {
    const linesAt = (at: string): string | undefined =>
      this.git
        .read(at, path)
        ?.split('\n')
        .slice(startLine - 1, line)
        .join('\n');
    return linesAt(commit) !== linesAt(pull.head);
  }

  private announce(pull: Pull, action: string, more = {}): void {
    pull.updated = this.host.nextId();
    this.emit('pull_request', action, { number: pull.number, pull_request: { head: { sha: pull.head } }, ...more });
  }

  private emit(event: string, action: string, payload: object): void {
    this.host.emit(event, { action, repository: this.json, installation: { id: this.installation }, ...payload });
  }
}

export function suggestionIn({ body }: Comment): string[] | undefined {
  return /^(`{3,})suggestion\n([\s\S]*?)^\1$/m.exec(body)?.[2]?.split('\n').slice(0, -1);
}

export function runJson({ id, appId, head, externalId, conclusion, output, annotations }: CheckRun): object {
  return {
    id,
    app: { id: appId },
    head_sha: head,
    external_id: externalId,
    status: conclusion ? 'completed' : 'in_progress',
    conclusion,
    output: { ...output, annotations_count: annotations.length },
    pull_requests: [],
  };
}
