import { splitImage } from '../../../kubernetes/image.ts';
import type { Manifest } from '../../../model/build.ts';
import { type Source, scalarNode } from '../../../model/node.ts';
import { isPlaceholder, UNKNOWN } from '../../../model/placeholder.ts';
import type { Ref } from '../../../model/ref.ts';
import { below, itemsIn, nodeOf, rootOf, textIn, valueIn } from '../../../model/ref.ts';
import { code } from '../../../model/wording.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { parseYaml } from '../../../yaml/parse.ts';
import { originOf } from '../../../yaml/resolve.ts';
import { embeddedSource, wholeOf } from '../../../yaml/source.ts';
import type { FindManifest } from '../../flux/references.ts';
import { referencedSpec } from '../../flux/references.ts';
import { NOTHING, type Output } from '../../output.ts';
import { baseName, fromRoot } from '../../paths.ts';
import { ValueLayers } from '../layers.ts';
import { OFFICIAL_CHART, OFFICIAL_GIT } from '../official/versions.ts';
import { isChart, type LocalChart, namespaceIn, pinIn, type RemoteChart } from '../release.ts';
import { settingNode } from '../values.ts';

/** `template` is a HelmRelease's `spec.chart.spec`, or a HelmChart's `spec`. */
function templatedChart(workspace: Workspace, template: Ref, source: Ref | undefined): RemoteChart | LocalChart {
  const name = textIn(template, 'chart') ?? '';
  if (textIn(template, 'sourceRef', 'kind') !== 'GitRepository') {
    return { name: baseName(name), version: pinIn(template, 'version'), repository: source && pinIn(source, 'url') };
  }
  if (source && OFFICIAL_GIT.test(textIn(source, 'url') ?? '')) {
    return { name: OFFICIAL_CHART, version: pinIn(source, 'ref', 'tag') };
  }
  const directory = fromRoot(name);
  return directory && isChart(workspace, directory) ? { directory } : { name: baseName(name) };
}

function ociChart(reference: Ref, source: Ref | undefined): RemoteChart {
  // Without the source, its name is the best sign of the chart.
  if (!source) return { name: textIn(reference, 'name') ?? '' };
  return {
    name: baseName(splitImage(textIn(source, 'url') ?? '').name),
    version: pinIn(source, 'ref', 'semver') ?? pinIn(source, 'ref', 'tag'),
    repository: pinIn(source, 'url'),
  };
}

/** One key of a ConfigMap or Secret, unless it is encrypted or absent. */
function storedText(holder: Manifest | undefined, key: string): Source | undefined {
  const root = holder && rootOf(holder.node);
  const plain = root && nodeOf(root, 'stringData', key);
  const node = plain ?? (root && nodeOf(root, 'data', key));
  if (typeof node?.value !== 'string' || node.value.startsWith('ENC[')) return undefined;
  const isSecret = holder?.kind === 'Secret';
  const isEncoded = isSecret && !plain && !isPlaceholder(node.value);
  const text = isEncoded ? Buffer.from(node.value, 'base64').toString() : node.value;
  return embeddedSource(text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'), node.origin, isSecret || undefined);
}

/** Entries merge in order, below the inline values. One with a `targetPath` wins over those too. */
function addValues(layers: ValueLayers, spec: Ref, namespace: string | undefined, find: FindManifest): void {
  const entries = itemsIn(spec, 'valuesFrom').map((entry) => {
    const [kind, name] = [textIn(entry, 'kind') ?? '', textIn(entry, 'name') ?? ''];
    const source = storedText(find(kind, name, namespace), textIn(entry, 'valuesKey') ?? 'values.yaml');
    return { entry, source, label: `${code(kind)} ${code(name)}`, target: textIn(entry, 'targetPath') };
  });
  for (const { entry, source, label } of entries.filter(({ target }) => !target)) {
    if (source) layers.addParsed(parseYaml(source, 'kubectl'));
    else layers.addUnreadable(entry, `the Helm values in ${label} are encrypted or not in the repository`);
  }
  layers.add(nodeOf(spec, 'values'));
  for (const { entry, source, target } of entries) {
    if (!target) continue;
    const key = originOf(below(entry, 'targetPath'));
    const quoted = source && /^(["'])(.*)\1$/s.exec(source.text)?.[2];
    const node = source
      ? settingNode(quoted ?? source.text, wholeOf(source), quoted !== undefined)
      : scalarNode(UNKNOWN, key);
    layers.set(target, node, key);
  }
}

/** Renders a Flux HelmRelease, up to its post-renderers. */
export function renderFluxRelease(workspace: Workspace, release: Manifest, find: FindManifest): Output {
  const root = rootOf(release.node);
  const spec = below(root, 'spec');
  const reference = below(spec, 'chartRef');
  const isOci = textIn(reference, 'kind') === 'OCIRepository';
  const target = valueIn(reference) ? referencedSpec(reference, release.namespace, find) : undefined;
  const template = (!isOci && target) || below(spec, 'chart', 'spec');
  if (!valueIn(reference) && !textIn(template, 'chart')) return NOTHING;
  const sourceNamespace = textIn(reference, 'namespace') ?? release.namespace;
  const chart = textIn(template, 'chart')
    ? templatedChart(workspace, template, referencedSpec(below(template, 'sourceRef'), sourceNamespace, find))
    : ociChart(reference, target);

  const layers = new ValueLayers(workspace);
  for (const file of 'directory' in chart ? itemsIn(template, 'valuesFiles') : []) {
    const name = textIn(file) ?? '';
    const isMissing = !workspace.has(fromRoot(name) ?? '');
    if (!isMissing || !valueIn(template, 'ignoreMissingValuesFiles')) layers.addFile('.', name, file);
  }
  addValues(layers, spec, release.namespace, find);
  const targetNamespace = textIn(spec, 'targetNamespace');
  return layers.render(chart, {
    at: valueIn(reference) ? below(reference, 'name') : below(template, 'chart'),
    name: textIn(spec, 'releaseName') ?? (targetNamespace ? `${targetNamespace}-${release.name}` : release.name),
    namespace: namespaceIn(below(spec, 'targetNamespace'), below(root, 'metadata', 'namespace')),
    upgradesCrds: textIn(spec, 'upgrade', 'crds') === 'CreateReplace',
  });
}
