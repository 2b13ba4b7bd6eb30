import { createHash, randomUUID } from 'node:crypto';
import { structuredPatch } from 'diff';

/** A file's content, a symbolic link, or null to delete it. */
export type Changes = Readonly<Record<string, string | Buffer | { readonly linkTo: string } | null>>;

interface Entry {
  readonly path: string;
  readonly mode: string;
  readonly type: 'blob' | 'tree';
  readonly sha: string;
  readonly size?: number;
}

type Files = ReadonlyMap<string, Entry>;

export interface ChangedFile {
  readonly filename: string;
  readonly patch: string;
  /** The first and last line of each hunk in the new file. */
  readonly hunks: readonly (readonly [number, number])[];
}

const sha1 = (content: string | Buffer): string => createHash('sha1').update(content).digest('hex');

/** A repository's objects, in memory. Blob ids are git's own, and each commit has at most one parent. */
export class Git {
  readonly blobs = new Map<string, Buffer>();
  private readonly parents = new Map<string, string | undefined>();
  /** By the id of a commit, or of a directory that has been listed. */
  private readonly trees = new Map<string, Files>();

  commit(parent: string | undefined, changes: Changes): string {
    const files = new Map(this.trees.get(parent ?? ''));
    for (const [path, content] of Object.entries(changes)) {
      if (content === null) {
        files.delete(path);
        continue;
      }
      const isLink = typeof content === 'object' && 'linkTo' in content;
      const bytes = Buffer.from(isLink ? content.linkTo : content);
      const sha = sha1(Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]));
      this.blobs.set(sha, bytes);
      files.set(path, { path, mode: isLink ? '120000' : '100644', type: 'blob', sha, size: bytes.length });
    }
    const id = sha1(randomUUID());
    this.parents.set(id, parent);
    this.trees.set(id, files);
    return id;
  }

  /** The commit and its ancestors, newest first. Empty if there is no such commit. */
  history(commit: string | undefined): string[] {
    return commit && this.parents.has(commit) ? [commit, ...this.history(this.parents.get(commit))] : [];
  }

  mergeBase(a: string, b: string): string | undefined {
    const ofA = new Set(this.history(a));
    return this.history(b).find((commit) => ofA.has(commit));
  }

  read(commit: string, path: string): string | undefined {
    return this.blobs.get(this.trees.get(commit)?.get(path)?.sha ?? '')?.toString();
  }

  list(tree: string, recursive: boolean): Entry[] | undefined {
    const files = this.trees.get(tree);
    if (!files || recursive) return files && [...files.values()];
    const entries = new Map<string, Entry>();
    for (const file of files.values()) {
      const [name = '', ...below] = file.path.split('/');
      const sha = sha1(`${tree}/${name}`);
      entries.set(name, below.length ? { path: name, mode: '040000', type: 'tree', sha } : file);
      const path = below.join('/');
      if (path) this.trees.set(sha, new Map(this.trees.get(sha)).set(path, { ...file, path }));
    }
    return [...entries.values()];
  }

  diff(from: string, to: string): ChangedFile[] {
    const [before, after] = [this.trees.get(from), this.trees.get(to)];
    const paths = [...new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])].sort();
    return paths
      .filter((path) => before?.get(path)?.sha !== after?.get(path)?.sha)
      .map((filename) => {
        const [old = '', current = ''] = [from, to].map((commit) => this.read(commit, filename));
        const { hunks } = structuredPatch('', '', old, current, '', '', { context: 3 });
        const lines = hunks.flatMap((hunk) => [
          `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
          ...hunk.lines,
        ]);
        return {
          filename,
          patch: lines.join('\n'),
          hunks: hunks.map(({ newStart, newLines }) => [newStart, newStart + newLines - 1] as const),
        };
      });
  }
}
