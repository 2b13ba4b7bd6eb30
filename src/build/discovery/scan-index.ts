import { append } from '../../model/groups.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { isKustomizationFile } from '../kustomize/kustomization.ts';
import { RESOURCE_TEXT } from '../mentions.ts';
import { directoriesAbove, directoryOf, joinPath } from '../paths.ts';
import { homeNames, type NamedSource } from './home.ts';
import { doubtfulAmong, isCandidate, type Scan, scan } from './scan.ts';

const TEMPLATES = /(?:^|\/)templates\/.*/;

/** The part of the tree that is worth building. */
export interface Reach {
  readonly files: ReadonlySet<string>;
  /** Those that hold any of the files, at any depth. */
  readonly directories: ReadonlySet<string>;
  /** Files whose builds mattered at the merge base. */
  readonly also: ReadonlySet<string>;
  /** The names of this repository. */
  readonly home: ReadonlySet<string>;
}

/** Which files may lead to which, across the whole tree, from their text alone. It says what is worth parsing. */
export class ScanIndex {
  readonly scans = new Map<string, Scan>();
  /** The files of other types that are not excluded. */
  readonly unscanned: string[] = [];
  private readonly listers = new Map<string, string[]>();
  private readonly deployers = new Map<string, string[]>();
  private readonly home: ReadonlySet<string>;
  private definers: Map<string, string[]> | undefined;

  constructor(
    private readonly workspace: Workspace,
    excludes: (file: string) => boolean,
  ) {
    const files: string[] = [];
    for (const path of workspace.tree.paths)
      if (!excludes(path)) (isCandidate(path) ? files : this.unscanned).push(path);
    workspace.preload(files);
    const sources: NamedSource[] = [];
    for (const file of files) {
      const found = scan(workspace, file);
      this.scans.set(file, found);
      const edges = isKustomizationFile(file) ? this.listers : this.deployers;
      for (const path of found.leadsTo) append(edges, path, file);
      for (const source of found.sources) sources.push(source);
    }
    this.home = homeNames(workspace, sources);
    const doubtful = doubtfulAmong(workspace, this.unscanned, (file) => this.listers.has(file));
    workspace.preload(doubtful);
    for (const file of doubtful) {
      if (RESOURCE_TEXT.test(workspace.source(file)?.text ?? '')) this.scans.set(file, scan(workspace, file));
    }
  }

  where(test: (scan: Scan) => boolean): string[] {
    const files: string[] = [];
    for (const [file, found] of this.scans) if (test(found)) files.push(file);
    return files;
  }

  /** Templates of Flux or Argo CD objects, in a chart whose values speak of AWX or EDA. */
  templatesFedWithOurs(): string[] {
    const templates = this.where((found) => found.delivers).filter((file) => TEMPLATES.test(file));
    const values = templates.length
      ? this.where((found) => found.mentions).filter((file) => file.includes('values'))
      : [];
    const charts = new Set(values.flatMap((file) => directoriesAbove(file).slice(0, 2)));
    return templates.filter((file) => charts.has(file.replace(TEMPLATES, '') || '.'));
  }

  /** The files that may define an object of this name. */
  defining(name: string): readonly string[] {
    if (!this.definers) {
      this.definers = new Map();
      for (const [file, { defines }] of this.scans)
        for (const each of new Set(defines)) append(this.definers, each, file);
    }
    return this.definers.get(name) ?? [];
  }

  /** Whether another kustomization or delivery object may include this file. */
  mayBeIncluded(file: string): boolean {
    const others = (files: readonly string[] | undefined): boolean => files?.some((each) => each !== file) ?? false;
    return (
      others(this.listers.get(isKustomizationFile(file) ? directoryOf(file) : file)) ||
      directoriesAbove(file).some((directory) => others(this.deployers.get(directory)))
    );
  }

  /** `seeds` and `also`, with every file that may lead to one of them. */
  leadingTo(seeds: Iterable<string>, also: ReadonlySet<string>): Reach {
    const files = new Set([...seeds, ...also]);
    const directories = new Set<string>();
    const add = (found: readonly string[] | undefined): void => {
      for (const file of found ?? []) files.add(file);
    };
    for (const file of files) {
      add(this.listers.get(isKustomizationFile(file) ? directoryOf(file) : file));
      add(this.deployers.get(file));
      for (const directory of directoriesAbove(file)) {
        if (directories.has(directory)) break;
        directories.add(directory);
        add(this.deployers.get(directory));
        const chart = joinPath(directory, 'Chart.yaml');
        if (!this.workspace.tree.paths.has(chart)) continue;
        files.add(chart);
        // `helmCharts` names a chart by its directory's name, below `charts` or a `chartHome`.
        add(this.listers.get(directoryOf(directory)));
        add(
          this.listers.get(
            joinPath(directoryOf(directoryOf(directory)), directory.slice(directory.lastIndexOf('/') + 1)),
          ),
        );
      }
    }
    return { files, directories, also, home: this.home };
  }
}
