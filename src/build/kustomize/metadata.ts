import { mapNode, type Node, scalarNode } from '../../model/node.ts';
import type { Ref } from '../../model/ref.ts';
import { below, itemsIn, nodeOf, textIn, valueIn } from '../../model/ref.ts';
import { code } from '../../model/wording.ts';
import { isClusterScoped } from '../kinds.ts';
import { rewritten } from '../manifests.ts';
import { withEntries, withField } from '../nodes.ts';
import { covers, type FieldSpec, fieldSpecsFor, readFieldSpec, updateFields } from './field-specs.ts';
import { type Layer, remembering } from './layer.ts';
import { mayBeUnseen } from './patches.ts';

export function setNamespace(layer: Layer, at: Ref, onlyWhereUnset = false): void {
  const namespace = nodeOf(at);
  const text = textIn(at);
  if (!namespace || !text) return;
  const specs = fieldSpecsFor('namespace', layer.fieldSpecs);
  layer.resources = layer.resources.map((resource) => {
    if (onlyWhereUnset && resource.namespace) return resource;
    const field = resource.kind === 'Namespace' ? 'name' : isClusterScoped(resource) ? undefined : 'namespace';
    const node = updateFields(resource, specs, () => namespace);
    return rewritten(remembering(resource), field ? withField(node, ['metadata', field], namespace) : node);
  });
  layer.operators = layer.operators.map((install) => (install.namespace ? { ...install, namespace: text } : install));
}

const NEVER_RENAMED = new Set(['Namespace', 'CustomResourceDefinition', 'APIService']);

export function addAffix(layer: Layer, at: Ref, side: 'prefix' | 'suffix'): void {
  const affix = textIn(at);
  const origin = nodeOf(at)?.origin;
  if (!affix || !origin) return;
  layer.resources = layer.resources.map((resource) => {
    if (NEVER_RENAMED.has(resource.kind) || !resource.name) return resource;
    const name = scalarNode(side === 'prefix' ? affix + resource.name : resource.name + affix, origin);
    const renamed = rewritten(remembering(resource), withField(resource.node, ['metadata', 'name'], name));
    return { ...renamed, affixes: `${resource.affixes ?? ''} ${side}:${affix}` };
  });
}

/** Adds labels or annotations to each object's own metadata and to the fields that `specs` name. */
export function addPairs(layer: Layer, at: Ref, field: 'labels' | 'annotations', specs: readonly FieldSpec[]): void {
  const pairs = nodeOf(at);
  if (pairs?.type !== 'map' || !pairs.entries.size) return;
  const entries = new Map(pairs.entries);
  for (const [name, { key, node }] of pairs.entries) {
    if (typeof node.value === 'string') continue;
    if (node.value !== null) layer.fail(below(at, name), `the value of ${code(name)} must be a string`);
    entries.set(name, { key, node: scalarNode(String(node.value ?? ''), node.origin) });
  }
  const added = mapNode(entries, pairs.origin);
  const all = [{ use: 'commonLabels', path: ['metadata', field], create: true } as const, ...specs];
  layer.rewrite((resource) => updateFields(resource, all, (old: Node | undefined) => withEntries(old, added)));
}

/** An entry of `labels`. */
export function addLabels(layer: Layer, entry: Ref): void {
  const use = valueIn(entry, 'includeSelectors')
    ? 'commonLabels'
    : valueIn(entry, 'includeTemplates') && 'templateLabels';
  const own = itemsIn(entry, 'fields').map((at) => readFieldSpec('commonLabels', at));
  addPairs(layer, below(entry, 'pairs'), 'labels', [...own, ...(use ? fieldSpecsFor(use, layer.fieldSpecs) : [])]);
}

/** An entry of `replicas`. */
export function setReplicas(layer: Layer, entry: Ref): void {
  const name = textIn(entry, 'name');
  const count = nodeOf(entry, 'count');
  const specs = fieldSpecsFor('replicas', layer.fieldSpecs);
  let found = false;
  layer.rewrite((resource) => {
    if (![resource, ...resource.earlier].some((identity) => identity.name === name)) return resource.node;
    found ||= specs.some((spec) => covers(spec, resource));
    return updateFields(resource, specs, () => count);
  });
  if (!found && !mayBeUnseen(layer, 'Deployment')) {
    layer.fail(below(entry, 'name'), `\`replicas\` names ${code(name)}, and the build has no workload of that name`);
  }
}
