import { manifestOf } from '../../model/build.ts';
import { generatedNode, type MapNode, type Node, nodeAt, partsOf } from '../../model/node.ts';
import { fileOf } from '../../model/ref.ts';
import { stringAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { holdsResource } from '../embedded.ts';
import { MENTION, OUR_API } from '../mentions.ts';
import { withField } from '../nodes.ts';
import { combine, NOTHING, notChecked, type Output } from '../output.ts';
import { listedObjects } from './listed-objects.ts';
import { renderOfficialChart } from './official/render.ts';
import { OFFICIAL_CHART } from './official/versions.ts';
import type { HelmRelease, RemoteChart } from './release.ts';

const OUR_NAME = /(?:^|-)(?:awx|eda-server)(?:-|$)/;

function isSpelledObject(node: Node): boolean {
  if (node.type === 'map') return node.entries.has('apiVersion') && node.entries.has('kind');
  return typeof node.value === 'string' && /^\s*apiVersion:/m.test(node.value) && /^\s*kind:/m.test(node.value);
}

function isOurs(node: Node): boolean {
  const text = node.type === 'map' ? node.value.apiVersion : node.value;
  return typeof text === 'string' && OUR_API.test(text);
}

/** The whole Kubernetes objects among a chart's values, such as the `resources` of a "raw" chart. */
function spelledObjects(node: Node): Node[] {
  return isSpelledObject(node) ? [node] : partsOf(node).flatMap(([, part]) => spelledObjects(part));
}

/** The `argocd-apps` chart makes an Application of each entry of `applications`, whose fields are those of its spec. */
function applicationsIn(values: MapNode): Output {
  const manifests = partsOf(nodeAt(values, ['applications'])).map(([step, spec]) => {
    const name = typeof step === 'string' ? step : stringAt(spec.value, ['name']);
    const metadata = { name, namespace: stringAt(spec.value, ['namespace']) };
    const head = generatedNode({ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata }, spec.origin);
    return manifestOf(withField(head as MapNode, ['spec'], spec));
  });
  return { ...NOTHING, manifests };
}

/**
 * The official chart is modelled. Of any other, only the objects that its values spell out are known.
 * `readElsewhere` is template text that may read the same values.
 */
export function renderRemoteChart(chart: RemoteChart, release: HelmRelease, readElsewhere = ''): Output | undefined {
  if (chart.name === OFFICIAL_CHART) return renderOfficialChart(chart, release, readElsewhere);
  if (chart.name === 'argocd-apps' && release.values) return applicationsIn(release.values);
  const objects = release.values ? spelledObjects(release.values) : [];
  const supportsUs = /\braw\b/.test(chart.name) && MENTION.test(JSON.stringify(objects.map((each) => each.value)));
  if (supportsUs || objects.some(isOurs))
    return combine(objects.map((each) => listedObjects(each, release, release.values)));
  if (!OUR_NAME.test(chart.name) && !holdsResource(release.values?.value)) return undefined;
  const reason = `chart ${code(chart.name)} is neither the official chart nor in the repository`;
  return notChecked(fileOf(release.at), reason);
}
