import { manifestOf } from '../../model/build.ts';
import { type MapNode, type Node, scalarNode } from '../../model/node.ts';
import { UNKNOWN } from '../../model/placeholder.ts';
import { valueAt } from '../../model/value.ts';
import { embeddedSource } from '../../yaml/source.ts';
import { isObject, objectsIn } from '../manifests.ts';
import { OUR_API } from '../mentions.ts';
import { withField } from '../nodes.ts';
import { NOTHING, notChecked, type Output } from '../output.ts';
import type { HelmRelease } from './release.ts';
import { type Expand, expandActions, mapText, outlineTemplate } from './template-text.ts';
import { printed } from './values.ts';

const REFERENCE = /^\{\{-?\s*\$?((?:\.\w+)+)\s*(\|\s*quote\s*)?-?\}\}$/;
const LITERAL = /^\{\{-?\s*(?:`([^`]*)`|"([^"\\]*)")\s*-?\}\}$/;

/** Expands what needs no template engine: a reference to a value or to the release, and a quoted literal. */
function expanderFor(release: HelmRelease, values: MapNode | undefined): Expand {
  const context = { Release: { Name: release.name, Namespace: release.namespace?.value }, Values: values?.value };
  return (action) => {
    const literal = LITERAL.exec(action);
    if (literal) return literal[1] ?? literal[2] ?? '';
    const [, reference, quoted] = REFERENCE.exec(action) ?? [];
    const value = reference ? valueAt(context, reference.slice(1).split('.')) : undefined;
    if (value === undefined || typeof value === 'object') return UNKNOWN;
    return quoted ? `"${printed(value)}"` : printed(value);
  };
}

/** The objects in one item of a list such as `extraDeploy`. It is a map or a string, and the chart passes it to `tpl`. */
export function listedObjects(item: Node, release: HelmRelease, values: MapNode | undefined): Output {
  const expand = expanderFor(release, values);
  const { documents, faithful } =
    typeof item.value === 'string'
      ? outlineTemplate(embeddedSource(item.value, item.origin), expand)
      : {
          documents: [mapText(item, (text, origin) => scalarNode(expandActions(text, expand), origin))],
          faithful: true,
        };
  if (!faithful) {
    const reason = 'an object in its Helm values is a template with logic, or is not valid YAML';
    const matters = OUR_API.test(String(item.value));
    return matters ? notChecked(item.origin.source.file, reason) : NOTHING;
  }
  const manifests = objectsIn(documents)
    .filter(isObject)
    .map((node) => manifestOf(withKnownNamespace(node)));
  return { ...NOTHING, manifests };
}

/** A namespace that is left to the deployment is the same as none. */
function withKnownNamespace(node: MapNode): MapNode {
  const path = ['metadata', 'namespace'];
  return valueAt(node.value, path) === UNKNOWN ? withField(node, path, undefined) : node;
}
