import { LIMITS } from '../../../model/limits.ts';
import type { MapNode, Source } from '../../../model/node.ts';
import type { Ref } from '../../../model/ref.ts';
import { below, itemsIn, rootOf, textIn } from '../../../model/ref.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { ParsedYaml } from '../../../yaml/parse.ts';
import { baseName, directoryOf, joinPath, relativeTo, within } from '../../paths.ts';
import { archivedChart, pinIn, type RemoteChart } from '../release.ts';

export interface Dependency {
  /** The key of its values: its alias, or else its name. */
  readonly key: string;
  /** Its entry in `dependencies`. Absent for a chart that merely lies in `charts/`. */
  readonly entry?: Ref;
  readonly chart: OwnChart | RemoteChart;
}

/** A chart whose files are in the repository. */
export interface OwnChart {
  readonly directory: string;
  readonly name: string;
  readonly metadata: MapNode;
  readonly valuesFile: ParsedYaml | undefined;
  readonly templates: readonly Source[];
  readonly dependencies: readonly Dependency[];
}

/** Charts that include each other twice over would otherwise multiply. */
const MAX_CHARTS = 200;

export function isOwn(chart: OwnChart | RemoteChart): chart is OwnChart {
  return 'directory' in chart;
}

export function withSubcharts(chart: OwnChart): OwnChart[] {
  return [chart, ...chart.dependencies.flatMap((each) => (isOwn(each.chart) ? withSubcharts(each.chart) : []))];
}

/** A range stays where `Chart.lock` holds it. */
function remoteChart(entry: Ref, locked: readonly Ref[]): RemoteChart {
  const name = textIn(entry, 'name') ?? '';
  const written = pinIn(entry, 'version');
  const lock = /^v?\d+\.\d+\.\d+$/.test(written?.text ?? '')
    ? undefined
    : locked.find((each) => textIn(each, 'name') === name);
  return { name, version: (lock && pinIn(lock, 'version')) ?? written, repository: pinIn(entry, 'repository') };
}

/** Reads a chart with the subcharts that lie in `charts/` or that a `file://` repository names. */
export function loadChart(workspace: Workspace, top: string): OwnChart | undefined {
  let count = 0;
  const listed = (directory: string, ...names: readonly string[]): Ref[] =>
    names.flatMap((name) =>
      (workspace.yaml(joinPath(directory, name), 'kubectl')?.documents ?? []).flatMap((each) =>
        itemsIn(rootOf(each), 'dependencies'),
      ),
    );

  const load = (directory: string, above: readonly string[]): OwnChart | undefined => {
    const metadata = workspace.yaml(joinPath(directory, 'Chart.yaml'), 'kubectl')?.documents[0];
    count += 1;
    if (
      metadata?.type !== 'map' ||
      above.includes(directory) ||
      above.length > LIMITS.includeDepth ||
      count > MAX_CHARTS
    )
      return undefined;
    const loadBelow = (path: string | undefined): OwnChart[] =>
      [path ? (load(path, [...above, directory]) ?? []) : []].flat();
    const home = joinPath(directory, 'charts');
    const inHome = workspace.filesUnder(home).map((path) => relativeTo(home, path));
    const nameAt = below(rootOf(metadata), 'name');
    const vendored: (OwnChart | RemoteChart)[] = [
      ...inHome
        .filter((path) => /^[^/]+\/Chart\.yaml$/.test(path))
        .flatMap((path) => loadBelow(joinPath(home, directoryOf(path)))),
      ...inHome.flatMap((path) => (path === baseName(path) && archivedChart(path, nameAt)) || []),
    ];
    const locked = listed(directory, 'Chart.lock', 'requirements.lock');
    const declared = listed(directory, 'Chart.yaml', 'requirements.yaml').map((entry): Dependency => {
      const remote = remoteChart(entry, locked);
      const path = /^file:\/\/(.+)/.exec(remote.repository?.text ?? '')?.[1];
      const own =
        vendored.find((each) => isOwn(each) && each.name === remote.name) ??
        loadBelow(path && within(directory, path))[0];
      // With its archive at hand, Helm does not go to the repository.
      const isArchived = vendored.some(({ name }) => name === remote.name);
      const chart = own ?? (isArchived ? { ...remote, repository: undefined } : remote);
      return { key: textIn(entry, 'alias') ?? remote.name, entry, chart };
    });
    const undeclared = vendored.filter(({ name }) => !declared.some(({ chart }) => chart.name === name));
    const templates = workspace.filesUnder(joinPath(directory, 'templates'));
    workspace.preload(templates);
    return {
      directory,
      name: textIn(nameAt) ?? '',
      metadata,
      valuesFile: workspace.yaml(joinPath(directory, 'values.yaml'), 'kubectl'),
      templates: templates.flatMap((path) => workspace.source(path) ?? []),
      dependencies: [...declared, ...undeclared.map((chart) => ({ key: chart.name, chart }))],
    };
  };
  return workspace.remember(`chart:${top}`, () => load(top, [])).value;
}
