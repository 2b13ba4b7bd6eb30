import { generatedNode, type MapNode } from '../../../model/node.ts';
import { valueIn } from '../../../model/ref.ts';
import { mapAt, type ValueMap } from '../../../model/value.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { relativeTo } from '../../paths.ts';
import { DEFAULT_VALUES } from '../official/chart.ts';
import { OFFICIAL_CHART } from '../official/versions.ts';
import { mergeValues } from '../values.ts';
import { isOwn, type OwnChart } from './load.ts';

/** A schema can make Helm fetch a URL, and an archive can hold a schema. The rest are written afresh or are not text. */
const LEFT_OUT =
  /^(?:charts|crds|templates)\/|^(?:Chart|requirements|values)\.(?:yaml|lock)$|(?:^|\/)values\.schema\.json$|\.(?:tgz|gz|zip|jar|png|jpe?g|gif|ico|pdf)$/i;
const MAX_EXTRA_FILES = 500;

/** The files that a template can read through `.Files`. */
function extraFiles(workspace: Workspace, { directory, templates }: OwnChart): string[] {
  if (!templates.some(({ text }) => text.includes('.Files'))) return [];
  const paths = workspace.filesUnder(directory).filter((path) => !LEFT_OUT.test(relativeTo(directory, path)));
  return paths.slice(0, MAX_EXTRA_FILES);
}

/** A parent's templates can read the defaults of the official chart, though that is left out of the run. */
function valuesOf(chart: OwnChart): ValueMap {
  const official = chart.dependencies.filter((each) => !isOwn(each.chart) && each.chart.name === OFFICIAL_CHART);
  const defaults = generatedNode(
    Object.fromEntries(official.map(({ key }) => [key, DEFAULT_VALUES])),
    chart.metadata.origin,
  );
  return mergeValues(defaults as MapNode, chart.valuesFile?.documents[0])?.value ?? {};
}

/** The files to give Helm, by their path within the chart. No dependency is left that it would have to download. */
export function packageChart(workspace: Workspace, chart: OwnChart): Map<string, string> {
  const own = chart.dependencies.flatMap((each) => (isOwn(each.chart) ? [{ ...each, chart: each.chart }] : []));
  const dependencies = own.flatMap(({ entry, chart: { metadata } }) =>
    entry ? [{ ...mapAt(valueIn(entry), []), repository: '', version: metadata.value.version }] : [],
  );
  const extras = extraFiles(workspace, chart);
  workspace.preload(extras);
  const sources = [...chart.templates, ...extras.flatMap((path) => workspace.source(path) ?? [])];
  const files = new Map(sources.map(({ file, text }) => [relativeTo(chart.directory, file), text]));
  files.set('Chart.yaml', JSON.stringify({ ...chart.metadata.value, kubeVersion: undefined, dependencies }));
  files.set('values.yaml', JSON.stringify(valuesOf(chart)));
  for (const [index, subchart] of [...new Set(own.map((each) => each.chart))].entries()) {
    for (const [path, text] of packageChart(workspace, subchart)) files.set(`charts/${index}/${path}`, text);
  }
  return files;
}
