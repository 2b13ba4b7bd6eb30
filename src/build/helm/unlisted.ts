import type { Build } from '../../model/build.ts';
import { nodeAt } from '../../model/node.ts';
import { below, rootOf, textIn } from '../../model/ref.ts';
import { isMap, mapAt } from '../../model/value.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { NOTHING, type Output } from '../output.ts';
import { baseName, directoriesAbove, directoryOf, joinPath, relativeTo } from '../paths.ts';
import { syntaxFaults } from '../syntax.ts';
import { ValueLayers } from './layers.ts';
import { OFFICIAL_CHART } from './official/versions.ts';
import { isChart } from './release.ts';
import { installCommandFor } from './tools/command-line.ts';
import { isFleetFile, renderFleetBundle } from './tools/fleet.ts';
import { isHelmfile, renderHelmfile } from './tools/helmfile.ts';

/** Values for one environment, by Helm's custom: `values-prod.yaml`, `prod.values.yaml`, `values/prod.yaml`. */
const MORE_VALUES = /^(?:values\/?[^/]+|[^/]+[-._]values)\.ya?ml$/;
const NOT_DEPLOYED = /example|sample|template|schema|\.sops\./;

/** Whether a file is part of a chart, and so no manifest in its own right. */
export function isChartFile(workspace: Workspace, path: string): boolean {
  return directoriesAbove(path).some((directory) => {
    const inner = relativeTo(directory, path);
    const belongs =
      /^(?:Chart\.|requirements\.|values\.|(?:templates|crds|charts)\/)/.test(inner) || MORE_VALUES.test(inner);
    return belongs && isChart(workspace, directory);
  });
}

const BY_HAND = { byHand: true, upgradesCrds: false };

/** Such a release is installed from a command line, which may add any value. */
function commandLineLayers(workspace: Workspace): ValueLayers {
  const layers = new ValueLayers(workspace);
  layers.partial = true;
  return layers;
}

function renderUnlistedChart(workspace: Workspace, chartFile: string, valuesFile: string | undefined): Output {
  const parsed = workspace.yaml(chartFile, 'kubectl');
  const document = parsed?.documents[0];
  if (!document) return parsed?.source.text.includes(OFFICIAL_CHART) ? syntaxFaults(parsed, 'kubectl') : NOTHING;
  const at = below(rootOf(document), 'name');
  const layers = commandLineLayers(workspace);
  if (valuesFile) layers.addFile('.', valuesFile, at);
  const release = { at, name: textIn(at) ?? '', namespace: undefined, ...BY_HAND };
  return layers.render({ directory: directoryOf(chartFile) }, release);
}

/** A file that nothing names, but that has the shape of the official chart's values. */
function renderBareValues(workspace: Workspace, file: string): Output {
  if (!/^["']?AWX["']? *:/m.test(workspace.source(file)?.text ?? '')) return NOTHING;
  const parsed = workspace.yaml(file, 'kubectl');
  if (parsed?.error) return syntaxFaults(parsed, 'kubectl');
  const document = parsed?.documents[0];
  const section = mapAt(document?.value, ['AWX']);
  const isValues = section.enabled !== undefined || isMap(section.spec) || isMap(section.postgres);
  if (!parsed || !document || !isValues || nodeAt(document, ['kind'])) return NOTHING;
  const layers = commandLineLayers(workspace);
  // An environment's file that cannot stand alone is laid over the common one.
  const common = joinPath(directoryOf(file), 'values.yaml');
  const isOverlay = section.enabled === undefined && MORE_VALUES.test(baseName(file));
  const underneath = isOverlay ? workspace.yaml(common, 'kubectl') : undefined;
  if (underneath) layers.addParsed(underneath);
  layers.addParsed(parsed);
  const at = { root: document, path: ['AWX'], key: true };
  const { version, namespace } = installCommandFor(workspace, file);
  return layers.render({ name: OFFICIAL_CHART, version }, { at, name: OFFICIAL_CHART, namespace, ...BY_HAND });
}

function buildOf(workspace: Workspace, file: string, variant: string | undefined, render: () => Output): Build[] {
  const id = `helm:${variant ?? file}`;
  const { value, inputs } = workspace.remember(`build:${id}`, render);
  return Object.values(value).some((list) => list.length) ? [{ ...value, id, file, tool: 'helm', inputs }] : [];
}

/** One build for each environment's values beside the chart, or else one with its defaults. */
function chartBuilds(workspace: Workspace, chartFile: string): Build[] {
  const directory = directoryOf(chartFile);
  const variants = workspace.filesUnder(directory).filter((path) => {
    const inner = relativeTo(directory, path);
    return MORE_VALUES.test(inner) && !NOT_DEPLOYED.test(inner);
  });
  return (variants.length ? variants : [undefined]).flatMap((variant) =>
    buildOf(workspace, chartFile, variant, () => renderUnlistedChart(workspace, chartFile, variant)),
  );
}

/** The releases that no Flux, Argo CD or kustomize file deploys: helmfiles, Fleet bundles, charts and bare values files. */
export function findHelmBuilds(workspace: Workspace, files: readonly string[], claimed: ReadonlySet<string>): Build[] {
  const taken = new Set<string>();
  const unclaimed = (test: (file: string) => boolean): string[] =>
    files.filter((file) => !claimed.has(file) && !taken.has(file) && test(file));
  const take = (builds: Build[]): Build[] => {
    for (const { inputs, file } of builds) for (const input of inputs) if (input !== file) taken.add(input);
    return builds;
  };
  const helmfiles = unclaimed(isHelmfile).flatMap((file) =>
    buildOf(workspace, file, undefined, () => {
      const source = workspace.source(file);
      return source ? renderHelmfile(workspace, source) : NOTHING;
    }),
  );
  const bundles = unclaimed(isFleetFile).flatMap((file) =>
    buildOf(workspace, file, undefined, () => renderFleetBundle(workspace, file)),
  );
  take([...helmfiles, ...bundles]);
  const charts = take(
    unclaimed((file) => baseName(file) === 'Chart.yaml').flatMap((file) => chartBuilds(workspace, file)),
  );
  const bare = unclaimed(
    (file) => /\.ya?ml$/.test(file) && !isHelmfile(file) && !isFleetFile(file) && !isChartFile(workspace, file),
  ).flatMap((file) => buildOf(workspace, file, undefined, () => renderBareValues(workspace, file)));
  // A chart or values file that another one includes is not deployed on its own.
  return [...helmfiles, ...bundles, ...[...charts, ...take(bare)].filter(({ file }) => !taken.has(file))];
}
