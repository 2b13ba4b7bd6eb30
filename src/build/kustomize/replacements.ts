import { type Node, scalarNode } from '../../model/node.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import type { Ref } from '../../model/ref.ts';
import { below, fileOf, itemsIn, nodeOf, originIn, rootOf, textIn, valueIn } from '../../model/ref.ts';
import { code } from '../../model/wording.ts';
import { resolvePlain } from '../../yaml/dialect.ts';
import { parseEmbedded } from '../../yaml/parse.ts';
import { rewritten } from '../manifests.ts';
import { editFields, fieldAt, splitFieldPath } from './field-paths.ts';
import { type Layer, type Resource, shapedBy } from './layer.ts';
import { mayBeUnseen } from './patches.ts';
import { selector } from './select.ts';

interface Copied {
  readonly node: Node;
  readonly trail: readonly string[];
}

const indexIn = (options: Ref): number => Number(valueIn(options, 'index') ?? 0);

/** Stands for a value that comes from an object which is not known. */
function unknown(at: Ref): Copied {
  return { node: scalarNode('<replaced by kustomize>', originIn(at)), trail: [] };
}

function sourceOf(layer: Layer, replacement: Ref): Copied | string {
  const literal = nodeOf(replacement, 'sourceValue');
  if (literal) return { node: literal, trail: [] };
  const at = below(replacement, 'source');
  if (!valueIn(at)) return 'it has no `source`';
  const [resource, second] = layer.resources.filter(selector(at, 'any'));
  if (second) return 'its source matches several objects';
  if (!resource) return mayBeUnseen(layer, textIn(at, 'kind')) ? unknown(at) : 'its source matches no object';
  const path = textIn(at, 'fieldPath') ?? 'metadata.name';
  const node = fieldAt(resource.node, splitFieldPath(path));
  if (!node || node.value === null) {
    return resource.install || layer.gaps.size ? unknown(at) : `its source has no ${code(path)}`;
  }
  const delimiter = textIn(at, 'options', 'delimiter');
  if (!delimiter || isPlaceholder(node.value)) return { node, trail: resource.trail };
  const part = String(node.value).split(delimiter)[indexIn(below(at, 'options'))];
  if (part === undefined) return 'the `index` of its source is out of range';
  return { node: scalarNode(part, node.origin), trail: resource.trail };
}

/** Only the text is copied into a scalar: a string stays a string, and anything else is read afresh. */
function replaced(old: Node | undefined, value: Node, options: Ref): Node {
  if (value.type !== 'scalar' || (old && old.type !== 'scalar')) return value;
  let text = String(value.value);
  const delimiter = textIn(options, 'delimiter');
  if (delimiter) {
    const parts = String(old?.value ?? '').split(delimiter);
    const index = indexIn(options);
    text = (index < 0 ? [text, ...parts] : parts.toSpliced(index, 1, text)).join(delimiter);
  }
  const result = typeof old?.value === 'string' ? text : resolvePlain(text, 'kustomize');
  return result === value.value ? value : scalarNode(result, value.origin);
}

function applyTarget(layer: Layer, resource: Resource, target: Ref, copied: Copied): Resource {
  const options = below(target, 'options');
  const create = valueIn(options, 'create') === true ? nodeOf(target)?.origin : undefined;
  const listed = itemsIn(target, 'fieldPaths');
  let { node } = resource;
  for (const at of listed.length ? listed : [target]) {
    const path = textIn(at) ?? 'metadata.name';
    let found = false;
    const update = (old: Node | undefined, rest: readonly string[]): Node | undefined => {
      found = true;
      if (!rest.length) {
        const result = replaced(old, copied.node, options);
        if (old?.type === 'scalar' && typeof old.value !== typeof result.value && !isPlaceholder(result.value)) {
          layer.fail(at, `a replacement cannot change the type of ${code(path)}`);
        }
        if (old && old.type !== 'scalar' && textIn(options, 'delimiter'))
          layer.fail(at, `${code(path)} is not a text that a \`delimiter\` can split`);
        return result;
      }
      const inner = old?.type === 'scalar' ? parseEmbedded(old, 'kustomize').documents[0] : undefined;
      const mayExist = inner && inner.type !== 'scalar' && (fieldAt(inner, rest) || (create && !path.includes('*')));
      if (!mayExist) layer.fail(at, `${code(path)} goes on below a value that is not a map`);
      else layer.skip(at, `the replacement within the text at ${code(path)} is not modelled`);
      return old && scalarNode('<replaced by kustomize>', old.origin);
    };
    const result = editFields(node, splitFieldPath(path), { create, update });
    if (result?.type === 'map') node = result;
    if (!found && !resource.install) {
      layer.fail(at, `a replacement finds no ${code(path)} in ${code(`${resource.kind} ${resource.name}`)}`);
    }
  }
  return shapedBy(rewritten(resource, node), [fileOf(target), ...copied.trail]);
}

function applyReplacement(layer: Layer, replacement: Ref): void {
  const copied = sourceOf(layer, replacement);
  if (typeof copied === 'string') {
    layer.fail(below(replacement, 'source'), `a replacement cannot be made: ${copied}`);
    return;
  }
  for (const target of itemsIn(replacement, 'targets')) {
    if (!valueIn(target, 'select')) {
      layer.fail(target, 'the target of a replacement needs a `select`');
      continue;
    }
    const selects = selector(below(target, 'select'), 'any');
    const rejects = itemsIn(target, 'reject').map((at) => selector(at, 'any'));
    layer.resources = layer.resources.map((resource) =>
      selects(resource) && !rejects.some((test) => test(resource))
        ? applyTarget(layer, resource, target, copied)
        : resource,
    );
  }
}

/** An entry of `replacements`, inline or in a file that holds one or a list. */
export function applyReplacements(layer: Layer, directory: string, entry: Ref): void {
  if (!textIn(entry, 'path')) {
    applyReplacement(layer, entry);
    return;
  }
  const source = layer.source(directory, below(entry, 'path'));
  const document = source && layer.documents(source.file)?.[0];
  if (!document) return;
  for (const each of document.type === 'list' ? itemsIn(rootOf(document)) : [rootOf(document)])
    applyReplacement(layer, each);
}
