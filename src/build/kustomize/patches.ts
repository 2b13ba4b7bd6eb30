import { manifestOf } from '../../model/build.ts';
import { memoized } from '../../model/memo.ts';
import { type MapNode, type Node, nodeAt, type ScalarNode, scalarNode } from '../../model/node.ts';
import { holdsPlaceholder } from '../../model/placeholder.ts';
import type { Ref } from '../../model/ref.ts';
import { below, fileOf, nodeOf, rootOf, textIn, valueIn } from '../../model/ref.ts';
import { code } from '../../model/wording.ts';
import { parseEmbedded } from '../../yaml/parse.ts';
import { isBuiltIn, operatorFor } from '../kinds.ts';
import { objectsIn, rewritten } from '../manifests.ts';
import { withField } from '../nodes.ts';
import { markedPartial, withUnknownValues } from '../partial.ts';
import { syntaxFaults } from '../syntax.ts';
import { applyOperation } from './json-patch.ts';
import { type Layer, type Resource, remembering, shapedBy } from './layer.ts';
import { mergeNodes } from './merge.ts';
import { isNamedBy, selector } from './select.ts';
import { asJson, overwrite, rewrittenFromJson } from './styles.ts';

type PatchField = 'patches' | 'patchesJson6902' | 'patchesStrategicMerge';

/** The kinds that the operators' bases hold besides the Deployment. */
const OPERATOR_KINDS =
  /^(?:Namespace|CustomResourceDefinition|Service(?:Account|Monitor)?|ConfigMap|(?:Cluster)?Role(?:Binding)?)$/;

/** Whether an object of this kind could be in the build without being known. */
export function mayBeUnseen(layer: Layer, kind: string | undefined): boolean {
  return layer.unseen === 'anything' || (layer.unseen === 'operator' && (!kind || OPERATOR_KINDS.test(kind)));
}

/** Kustomize trims the text of an entry of `patches`, so a block that ends it loses its final newline. */
const trimmed = memoized(({ value, origin }: ScalarNode) => scalarNode(String(value).trimEnd(), origin));

function inlineDocuments(layer: Layer, at: Ref, field: PatchField): readonly Node[] | undefined {
  const node = nodeOf(at);
  // Flux's older fields hold a patch as YAML itself, not as text.
  if (node?.type !== 'scalar') return node && [node];
  const parsed = parseEmbedded(field === 'patches' ? trimmed(node) : node, 'kustomize');
  layer.report(syntaxFaults(parsed, 'kustomize'));
  return parsed.error ? undefined : parsed.documents;
}

function fileDocuments(layer: Layer, directory: string, at: Ref, entry: Ref): readonly Node[] | undefined {
  const source = layer.source(directory, at);
  if (!source) {
    const matches = selector(below(entry, 'target'), 'first-or-present');
    layer.rewrite((each) => {
      if (each.kind === 'Secret' && matches(each)) return withUnknownValues(each.node);
      return operatorFor(each) && matches(each) ? markedPartial(each.node, each.node.origin) : each.node;
    });
  }
  return source && layer.documents(source.file);
}

function merged(layer: Layer, resource: Resource, patch: MapNode, entry: Ref): Resource[] {
  const clash = (field: string, old: Node, added: Node): void =>
    layer.fail(rootOf(added), `a merge patch cannot turn ${code(field)} from a ${old.type} into a ${added.type}`);
  let node = mergeNodes(resource.node, patch, { builtIn: isBuiltIn(resource), overwrite, clash });
  if (node?.type !== 'map') return [];
  const renames = valueIn(entry, 'options', 'allowNameChange') === true;
  const retypes = valueIn(entry, 'options', 'allowKindChange') === true;
  const kept = [
    ['apiVersion'],
    ['metadata', 'namespace'],
    ...(retypes ? [] : [['kind']]),
    ...(renames ? [] : [['metadata', 'name']]),
  ];
  for (const path of kept) {
    const own = nodeAt(resource.node, path);
    if (nodeAt(node, path) === own) continue;
    const parent = nodeAt(resource.node, path.slice(0, -1));
    const key = parent?.type === 'map' ? parent.entries.get(path.at(-1) ?? '')?.key : undefined;
    node = withField(node, path, own, key);
  }
  const before = renames || retypes ? remembering(resource) : resource;
  return [shapedBy(rewritten(before, node), [patch.origin.source.file])];
}

function applyMerge(layer: Layer, patch: Node, entry: Ref): void {
  if (patch.type !== 'map') {
    layer.fail(entry, 'a patch is neither an object nor a list of operations');
    return;
  }
  const named = manifestOf(patch);
  if (!named.kind || !named.name) {
    layer.fail(rootOf(patch), 'a merge patch needs a `kind` and a `metadata.name`');
    return;
  }
  const target = nodeOf(entry, 'target')?.value ? below(entry, 'target') : undefined;
  const matches = target ? selector(target, 'first-or-present') : (each: Resource): boolean => isNamedBy(each, named);
  const chosen = new Set(layer.resources.filter(matches));
  if (!target && chosen.size !== 1) {
    if (!chosen.size && mayBeUnseen(layer, named.kind)) return;
    const at = below(rootOf(patch), 'metadata', 'name');
    const where = named.namespace ? `in namespace ${code(named.namespace)}` : 'without a namespace';
    const reason = `the patch is for ${code(named.apiVersion)} ${code(`${named.kind} ${named.name}`)} ${where}, and the build has ${chosen.size ? 'several' : 'none'}`;
    if (holdsPlaceholder(valueIn(rootOf(patch), 'metadata'))) layer.skip(at, reason);
    else layer.fail(at, reason);
    return;
  }
  layer.resources = layer.resources.flatMap((each) => (chosen.has(each) ? merged(layer, each, patch, entry) : each));
}

function withOperations(layer: Layer, resource: Resource, operations: readonly Node[], file: string): Resource {
  let { node } = resource;
  for (const operation of operations) {
    const result = applyOperation(node, asJson(operation));
    if (typeof result !== 'string' && result.type === 'map') node = result;
    // The operator's Deployment is modelled only in part, so a path may exist without being known.
    else if (!resource.install) {
      const reason = typeof result === 'string' ? result : 'the result is not an object';
      layer.fail(
        below(rootOf(operation), 'path'),
        `a patch cannot be applied to ${code(`${resource.kind} ${resource.name}`)}: ${reason}`,
      );
    }
  }
  return shapedBy(rewritten(resource, resource.install ? node : (rewrittenFromJson(node) as MapNode)), [file]);
}

/** Kustomize skips a patch whose target matches nothing. That is a slip if it aims at a kind of ours that is here. */
function warnIfUnmatched(layer: Layer, target: Ref): void {
  const kind = textIn(target, 'kind')?.toLowerCase();
  const meant = layer.resources.find((each) => each.kind.toLowerCase() === kind && operatorFor(each));
  if (!meant || holdsPlaceholder(valueIn(target)) || layer.resources.some(selector(target, 'first-or-present'))) return;
  const message = `This target matches no object, so kustomize skips the patch without a word. The build has ${code(`${meant.kind} ${meant.name}`)}. Correct the target, or remove the patch.`;
  layer.problems.add({ rule: 'unmatched-patch', at: target, message });
}

/** An entry of `patches` or `patchesJson6902`: a merge patch or a list of operations, in a file or inline. */
export function applyPatch(layer: Layer, directory: string, entry: Ref, field: PatchField): void {
  const inFile = textIn(entry, 'path') !== undefined;
  if (textIn(entry) !== undefined) {
    layer.fail(entry, 'an item of `patches` must be a map, as in `- path: patch.yaml`');
    return;
  }
  if (inFile === Boolean(valueIn(entry, 'patch'))) {
    layer.fail(entry, 'a patch needs exactly one of `path` and `patch`');
    return;
  }
  const documents = inFile
    ? fileDocuments(layer, directory, below(entry, 'path'), entry)
    : inlineDocuments(layer, below(entry, 'patch'), field);
  const [first] = documents ?? [];
  const hasTarget = Boolean(valueIn(entry, 'target'));
  if (!documents || !first) return;
  if (hasTarget) warnIfUnmatched(layer, below(entry, 'target'));
  if (first.type !== 'list') {
    if (hasTarget && documents.length > 1) layer.fail(entry, 'a patch with a `target` must be a single document');
    else for (const patch of objectsIn(documents)) applyMerge(layer, patch, entry);
  } else if (hasTarget) {
    const matches = selector(below(entry, 'target'), 'first-or-present');
    const file = fileOf(rootOf(first));
    layer.resources = layer.resources.map((each) =>
      matches(each) ? withOperations(layer, field === 'patches' ? remembering(each) : each, first.items, file) : each,
    );
  } else layer.fail(entry, 'a list of patch operations needs a `target`');
}

/** An entry of `patchesStrategicMerge`, which is a path or the patch itself. */
export function applyLegacyMergePatch(layer: Layer, directory: string, entry: Ref): void {
  const text = textIn(entry);
  const isPath = text !== undefined && !/\n|: |^\{/.test(text);
  const documents = isPath
    ? fileDocuments(layer, directory, entry, entry)
    : inlineDocuments(layer, entry, 'patchesStrategicMerge');
  for (const patch of objectsIn(documents ?? [])) applyMerge(layer, patch, entry);
}
