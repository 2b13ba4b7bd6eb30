import { append } from '../model/groups.ts';
import type { Source } from '../model/node.ts';
import type { Tree } from '../model/tree.ts';
import type { Dialect } from '../yaml/dialect.ts';
import { type ParsedYaml, parseYaml } from '../yaml/parse.ts';
import { fileSource } from '../yaml/source.ts';

export interface Remembered<T> {
  readonly value: T;
  /** The files that were read or looked for. A directory that was listed or looked for ends with `/`. */
  readonly inputs: ReadonlySet<string>;
}

/** `a/b/c` gives `a/b/`, `a/` and `/`, which stands for the root. */
function directoriesOf(path: string): string[] {
  return [...Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1)).reverse(), '/'];
}

const directoryKey = (directory: string): string => (directory === '.' ? '/' : `${directory}/`);

export function touches(inputs: ReadonlySet<string>, changed: ReadonlySet<string>): boolean {
  const [fewer, more] = inputs.size < changed.size ? [inputs, changed] : [changed, inputs];
  for (const path of fewer) if (more.has(path)) return true;
  return false;
}

/**
 * Reads a tree and remembers what was derived from which files. A revision of it (the merge base, or the tree with a
 * fix applied) redoes only the work whose inputs changed. Paths are normalised, and the root is `.`.
 */
export class Workspace {
  private readonly results = new Map<string, Remembered<unknown>>();
  private readonly open: Set<string>[] = [];
  private listings: Map<string, string[]> | undefined;

  constructor(
    readonly tree: Tree,
    private readonly earlier?: { readonly workspace: Workspace; readonly stale: ReadonlySet<string> },
  ) {}

  /** The workspace for a tree that differs from this one in the `changed` files alone. */
  revise(tree: Tree, changed: Iterable<string>): Workspace {
    const stale = new Set(changed);
    for (const path of [...stale]) {
      if (tree.paths.has(path) !== this.tree.paths.has(path)) for (const each of directoriesOf(path)) stale.add(each);
    }
    return new Workspace(tree, { workspace: this, stale });
  }

  /** Computes once. The result must depend only on `key` and on what `compute` reads through this workspace. */
  remember<T>(key: string, compute: () => T): Remembered<T> {
    const result = (this.recall(key) as Remembered<T> | undefined) ?? this.track(compute);
    this.results.set(key, result);
    const outer = this.open.at(-1);
    if (outer) for (const path of result.inputs) outer.add(path);
    return result;
  }

  /** Runs `compute` and says what it read. */
  track<T>(compute: () => T): Remembered<T> {
    const inputs = new Set<string>();
    this.open.push(inputs);
    try {
      return { value: compute(), inputs };
    } finally {
      this.open.pop();
      for (const path of this.open.length ? inputs : []) this.depend(path);
    }
  }

  has(path: string): boolean {
    this.depend(path);
    return this.tree.paths.has(path);
  }

  /** Every file below a directory, at any depth. */
  filesUnder(directory: string): readonly string[] {
    this.depend(directoryKey(directory));
    return this.listing().get(directoryKey(directory)) ?? [];
  }

  source(path: string): Source | undefined {
    return this.remember(`source:${path}`, () => {
      if (!this.has(path)) return undefined;
      const real = this.tree.realPath?.(path) ?? path;
      return real === path ? fileSource(path, this.tree.read(path)) : this.source(real);
    }).value;
  }

  yaml(path: string, dialect: Dialect): ParsedYaml | undefined {
    return this.remember(`${dialect}:${path}`, () => {
      const source = this.source(path);
      return source && parseYaml(source, dialect);
    }).value;
  }

  /** Call it before reading many files, so that a remote tree fetches those that are still needed together. */
  preload(paths: readonly string[]): void {
    this.tree.preload?.(paths.filter((path) => this.tree.paths.has(path) && !this.recall(`source:${path}`)));
  }

  private depend(path: string): void {
    this.open.at(-1)?.add(path);
  }

  private recall(key: string): Remembered<unknown> | undefined {
    const own = this.results.get(key);
    if (own || !this.earlier) return own;
    const inherited = this.earlier.workspace.recall(key);
    return inherited && !touches(inherited.inputs, this.earlier.stale) ? inherited : undefined;
  }

  private listing(): Map<string, string[]> {
    if (this.listings) return this.listings;
    if (this.earlier && !this.earlier.stale.has('/')) return this.earlier.workspace.listing();
    const listings = new Map<string, string[]>();
    for (const path of [...this.tree.paths].sort()) {
      for (const directory of directoriesOf(path)) append(listings, directory, path);
    }
    this.listings = listings;
    return listings;
  }
}
