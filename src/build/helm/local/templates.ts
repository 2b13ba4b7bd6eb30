import { manifestOf } from '../../../model/build.ts';
import { listNode, mapNode, type Node, nodeAt, type Source, scalarNode, withNode } from '../../../model/node.ts';
import { UNKNOWN } from '../../../model/placeholder.ts';
import { pointAt } from '../../../model/ref.ts';
import { stringAt } from '../../../model/value.ts';
import { code } from '../../../model/wording.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { offsetOfLine } from '../../../yaml/lines.ts';
import { type ParsedYaml, parseYaml } from '../../../yaml/parse.ts';
import { isObject, objectsIn } from '../../manifests.ts';
import { mapScalars } from '../../nodes.ts';
import { combine, NOTHING, notChecked, type Output } from '../../output.ts';
import { joinPath } from '../../paths.ts';
import { OFFICIAL_CHART } from '../official/versions.ts';
import type { HelmRelease } from '../release.ts';
import { isOwn, loadChart } from './load.ts';
import { packageChart } from './package.ts';
import { type HelmResult, runHelm } from './run.ts';
import type { Scope } from './scopes.ts';
import { Tracer } from './trace.ts';

/** Functions whose result differs from run to run. */
const RANDOM = /\{\{[^{}]*\b(?:rand[A-Z]\w*|gen[A-Z]\w*|uuidv4|now|htpasswd|bcrypt|shuffle|encryptAES)\b/;
const VALID_NAME = /^[a-z\d](?:[a-z\d-]{0,51}[a-z\d])?$/;
/** Stands in for a namespace that the repository does not show. */
const SOME_NAMESPACE = 'unknown-release-namespace';

const PARSE_ERROR = /parse error at/;
const FAILURES: readonly (readonly [RegExp, string])[] = [
  [PARSE_ERROR, 'is not a valid template'],
  [/YAML parse error/, 'does not give valid YAML'],
  [/no template "/, 'uses a named template that is not defined'],
  [/execution error at/, 'stops at a `required` or a `fail`'],
  [/nil pointer/, 'reads below a value that is not set'],
];

/** The template that Helm calls `chart/charts/alias/templates/x.yaml`. */
function templateAt(scopes: readonly Scope[], name: string): { source: Source; scope: Scope } | undefined {
  const [, chain = '', path = ''] = /^[^/]+((?:\/charts\/[^/]+)*)\/(templates\/.+)$/.exec(name) ?? [];
  let scope = scopes[0];
  for (const key of chain.split('/charts/').slice(1)) {
    const dependency = scope?.dependencies.find((each) => each.key === key);
    const isIt = ({ chart, given }: Scope): boolean => chart === dependency?.chart && given === dependency.values;
    scope = scopes.find(isIt);
  }
  const source = scope?.chart.templates.find(({ file }) => scope && file === joinPath(scope.chart.directory, path));
  return source && scope && { source, scope };
}

/** Says which template failed and how, in words of our own. */
function failure(scopes: readonly Scope[], chartFile: string, message: string, release: HelmRelease): Output {
  const [, name = '', line = '1'] = /([^\s("]+\/templates\/[^\s:)"]+)(?::(\d+))?/.exec(message) ?? [];
  const source = templateAt(scopes, name)?.source;
  const [pattern, what = 'cannot be rendered'] = FAILURES.find(([each]) => each.test(message)) ?? [];
  const isWhole = scopes.every(({ dependencies }) =>
    dependencies.every(({ chart }) => isOwn(chart) || chart.name === OFFICIAL_CHART),
  );
  const isCertain = pattern === PARSE_ERROR || (!release.partial && isWhole && !/no template "/.test(message));
  const start = source ? offsetOfLine(source, Number(line)) : 0;
  const failsAt = source ? pointAt({ source, start, end: start + 1 }) : release.at;
  const reason = `${source ? `template ${code(source.file)}` : 'the chart'} ${what}; \`helm template\` gives the details`;
  return { ...NOTHING, gaps: [{ file: chartFile, reason, ...(isCertain && { failsAt }) }] };
}

/** Marks as unknown what two runs disagree on. */
function settled(first: Node, second: Node | undefined): Node {
  if (first.type === 'scalar') return first.value === second?.value ? first : scalarNode(UNKNOWN, first.origin);
  if (first.type === 'list') {
    return listNode(
      first.items.map((item, index) => settled(item, nodeAt(second, [index]))),
      first.origin,
    );
  }
  const entries = Array.from(
    first.entries,
    ([name, { key, node }]) => [name, { key, node: settled(node, nodeAt(second, [name])) }] as const,
  );
  return mapNode(new Map(entries), first.origin);
}

/** Helm heads each document with the name of its template. */
function sectionsOf(result: HelmResult): { name: string; text: string }[] {
  const sections = result.status === 'rendered' ? result.text.split(/^---\n# Source: /m).slice(1) : [];
  return sections.map((section) => {
    const end = section.indexOf('\n');
    return { name: section.slice(0, end), text: section.slice(end + 1) };
  });
}

/** Runs the real `helm` on the templates of `scopes[0]` and its own subcharts. */
export function renderTemplates(
  workspace: Workspace,
  scopes: readonly [Scope, ...Scope[]],
  release: HelmRelease,
): Output {
  const [{ chart }] = scopes;
  const chartFile = joinPath(chart.directory, 'Chart.yaml');
  const written = stringAt(release.namespace?.value, []);
  const name = VALID_NAME.test(release.name) ? release.name : 'release';
  const namespace = written && /^[a-z\d-]+$/.test(written) ? written : SOME_NAMESPACE;
  const values = release.values?.value ?? {};
  const run = (attempt: number): HelmResult =>
    workspace.remember(`helm:${JSON.stringify([attempt, chart.directory, name, namespace, values])}`, () => {
      // Loading again records the chart's files as what this result depends on.
      const files = packageChart(workspace, loadChart(workspace, chart.directory) ?? chart);
      return runHelm({ label: chartFile, files, values, name, namespace });
    }).value;

  const result = run(1);
  if (result.status === 'no helm')
    return notChecked(chartFile, 'a chart with templates of its own needs `helm` on PATH');
  if (result.status === 'failed') return failure(scopes, chartFile, result.message, release);
  const isRandom = scopes.some((scope) => scope.chart.templates.some(({ text }) => RANDOM.test(text)));
  const again = isRandom ? sectionsOf(run(2)) : undefined;
  const parse = (text: string): ParsedYaml => parseYaml({ file: chartFile, text }, release.dialect ?? 'kubectl');
  const tracers = new Map<string, Tracer>();
  const outputs = sectionsOf(result).map(({ name: templateName, text }, index): Output => {
    const template = templateAt(scopes, templateName);
    // A CRD is large, and says nothing that the catalogue does not.
    if (/^kind: CustomResourceDefinition$/m.test(text)) return NOTHING;
    const { documents, error } = parse(text);
    if (error || !template)
      return notChecked(template?.source.file ?? chartFile, 'what Helm renders from it cannot be read');
    const tracer = tracers.get(templateName) ?? new Tracer(template.source, template.scope);
    tracers.set(templateName, tracer);
    const others = again && parse(again[index]?.text ?? '').documents;
    const traced = documents.map((document, at) => {
      const node = tracer.trace(document);
      return withRealNamespace(others ? settled(node, others[at]) : node);
    });
    return { ...NOTHING, manifests: objectsIn(traced).filter(isObject).map(manifestOf) };
  });
  return combine(outputs);
}

function withRealNamespace(document: Node): Node {
  const path = ['metadata', 'namespace'];
  const node =
    stringAt(document.value, path) === SOME_NAMESPACE ? (withNode(document, path, undefined) ?? document) : document;
  return mapScalars(node, (scalar) =>
    typeof scalar.value === 'string' && scalar.value.includes(SOME_NAMESPACE)
      ? scalarNode(scalar.value.replaceAll(SOME_NAMESPACE, UNKNOWN), scalar.origin)
      : scalar,
  );
}
