import { below, rootOf, textIn } from '../../../model/ref.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { MENTION } from '../../mentions.ts';
import { combine, NOTHING, type Output } from '../../output.ts';
import { syntaxFaults } from '../../syntax.ts';
import type { HelmRelease, LocalChart } from '../release.ts';
import { renderRemoteChart } from '../remote.ts';
import { isOwn, loadChart, withSubcharts } from './load.ts';
import { type Scope, scopesOf } from './scopes.ts';
import { strayValues } from './stray-values.ts';
import { renderTemplates } from './templates.ts';

/** The chart deploys a resource or an operator. */
const DEPLOYS_OURS = /(?:awx|eda)\.ansible\.com|(?:awx|eda-server)-operator/;
/** With one of these, a chart that only mentions AWX or EDA may hold its Secrets or lead to it. */
const SUPPORTING_KINDS = /argoproj\.io|toolkit\.fluxcd\.io|^kind: *\w*Secret\b/m;

/** The dependencies that would be downloaded. Those that concern us are modelled instead. */
function remoteDependencies(scope: Scope, release: HelmRelease): Output[] {
  const templateText = scope.chart.templates.map(({ text }) => text).join('\n');
  const outputs = scope.dependencies.flatMap(({ chart, entry, values }) => {
    if (isOwn(chart)) return [];
    const at = below(entry ?? rootOf(scope.chart.metadata), 'name');
    const readElsewhere = `${templateText}\n${(entry && textIn(entry, 'condition')) ?? ''}`;
    return renderRemoteChart(chart, { ...release, at, values }, readElsewhere) ?? [];
  });
  const problems = strayValues(scope, templateText);
  return problems.length ? [...outputs, { ...NOTHING, problems }] : outputs;
}

/** Renders a chart of the repository's own. Undefined if it has nothing to do with AWX or EDA. */
export function renderLocalChart(
  workspace: Workspace,
  { directory }: LocalChart,
  given: HelmRelease,
): Output | undefined {
  const chart = loadChart(workspace, directory);
  if (!chart) return undefined;
  const charts = withSubcharts(chart);
  const valuesFiles = charts.flatMap(({ valuesFile }) => valuesFile ?? []);
  const templates = charts.flatMap((each) => each.templates);
  const text = [
    JSON.stringify([given.values?.value, ...charts.map(({ metadata }) => metadata.value)]),
    ...[...valuesFiles.map(({ source }) => source), ...templates].map((source) => source.text),
  ].join('\n');
  const deploysOurs = DEPLOYS_OURS.test(text);
  const isBroken = valuesFiles.some(({ error }) => error);
  const release = { ...given, partial: given.partial || isBroken, byHand: given.byHand && !isBroken };
  const scopes = scopesOf(chart, release.values);
  const remote = scopes.flatMap((scope) => remoteDependencies(scope, release));
  if (!deploysOurs && !remote.length && !(MENTION.test(text) && SUPPORTING_KINDS.test(text))) return undefined;
  const needsHelm = !isBroken && templates.some(({ file }) => !/\/_[^/]*$|\.txt$/.test(file));
  const own = needsHelm ? renderTemplates(workspace, scopes, release) : NOTHING;
  // Trouble with a chart that only supports an installation is no reason to doubt the review.
  if (!deploysOurs && !remote.length) return { ...NOTHING, manifests: own.manifests };
  return combine([...remote, own, ...valuesFiles.map((parsed) => syntaxFaults(parsed, 'kubectl'))]);
}
