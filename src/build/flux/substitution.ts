import type { Manifest } from '../../model/build.ts';
import { type Node, type ScalarNode, scalarNode } from '../../model/node.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import { below, itemsIn, nodeOf, rootOf, textIn, valueIn } from '../../model/ref.ts';
import { stringAt } from '../../model/value.ts';
import { resolvePlain } from '../../yaml/dialect.ts';
import { parseYaml } from '../../yaml/parse.ts';
import { embeddedSource } from '../../yaml/source.ts';
import { isWrittenPlain } from '../kustomize/styles.ts';
import { rewritten } from '../manifests.ts';
import { mapScalars } from '../nodes.ts';
import { withDeployment } from '../operator/detect.ts';
import type { Output } from '../output.ts';
import type { FindManifest } from './references.ts';

interface Variables {
  /** A variable that is set but cannot be read maps to undefined. */
  readonly values: ReadonlyMap<string, Node | undefined>;
  /** Every source was found, so any other variable is unset. */
  readonly complete: boolean;
}

/** Later sources win over earlier ones, and `substitute` wins over all. Secrets are never read. */
function variablesOf(kustomization: Manifest, find: FindManifest): Variables {
  const postBuild = below(rootOf(kustomization.node), 'spec', 'postBuild');
  const values = new Map<string, Node | undefined>();
  let complete = true;
  const take = (map: Node | undefined, readable: boolean): void => {
    for (const [name, { node }] of map?.type === 'map' ? map.entries : []) {
      values.set(name, readable && node.type === 'scalar' && !isPlaceholder(node.value) ? node : undefined);
    }
  };
  for (const reference of itemsIn(postBuild, 'substituteFrom')) {
    const kind = textIn(reference, 'kind') ?? '';
    const holder = find(kind, textIn(reference, 'name') ?? '', kustomization.namespace);
    complete &&= holder !== undefined;
    for (const field of holder ? ['data', 'stringData'] : [])
      take(holder && nodeOf(rootOf(holder.node), field), kind === 'ConfigMap');
  }
  take(nodeOf(postBuild, 'substitute'), true);
  return { values, complete };
}

/** `$${x}` is an escape. Forms other than a default, such as `${x/a/b}`, do not match and so stay unknown. */
const VARIABLE = /\$\$|\$\{([A-Za-z_]\w*)(?::?[=-]([^{}]*))?\}/g;

function substituted(scalar: ScalarNode, { values, complete }: Variables): Node {
  const written = scalar.value;
  if (typeof written !== 'string' || !written.includes('${')) return scalar;
  let { origin } = scalar;
  const text = written.replace(VARIABLE, (whole, name: string | undefined, fallback: string | undefined) => {
    if (name === undefined) return whole;
    const node = values.get(name);
    if (node && whole === written) ({ origin } = node);
    const value = node && String(node.value ?? '').replaceAll('\n', '');
    // A variable that is nowhere set would be blanked, but something outside the repository may yet supply it.
    return value || (value === '' || (complete && !values.has(name)) ? (fallback ?? value ?? whole) : whole);
  });
  if (text === written) return scalar;
  // Flux substitutes in YAML text that it has just written, and then reads that again.
  if (!isWrittenPlain(written) || isPlaceholder(text)) return scalarNode(text, origin);
  const isStructured = /^["'[{]/.test(text);
  const parsed = isStructured ? parseYaml(embeddedSource(text, origin), 'kubectl').documents[0] : undefined;
  return parsed ?? scalarNode(resolvePlain(text, 'kubectl'), origin);
}

/** Applies `spec.postBuild`. A variable whose value is not known stays a placeholder. */
export function substituteVariables(output: Output, kustomization: Manifest, find: FindManifest): Output {
  if (!valueIn(rootOf(kustomization.node), 'spec', 'postBuild')) return output;
  const variables = variablesOf(kustomization, find);
  const apply = (manifest: Manifest): Manifest => {
    const isExempt = ['labels', 'annotations'].some(
      (field) =>
        stringAt(manifest.node.value, ['metadata', field, 'kustomize.toolkit.fluxcd.io/substitute']) === 'disabled',
    );
    const node = isExempt ? undefined : mapScalars(manifest.node, (scalar) => substituted(scalar, variables));
    return node?.type === 'map' ? rewritten(manifest, node) : manifest;
  };
  return {
    ...output,
    manifests: output.manifests.map(apply),
    operators: output.operators.map((each) => (each.deployment ? withDeployment(each, apply(each.deployment)) : each)),
  };
}
