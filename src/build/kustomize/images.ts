import { joinImage, splitImage } from '../../kubernetes/image.ts';
import { type Node, scalarNode } from '../../model/node.ts';
import type { Ref } from '../../model/ref.ts';
import { below, nodeOf, textIn, valueIn } from '../../model/ref.ts';
import { isList, isMap, type Value } from '../../model/value.ts';
import { spellingOf } from '../../yaml/resolve.ts';
import { tagSources } from '../operator/detect.ts';
import { type FieldSpec, fieldSpecsFor, updateFields } from './field-specs.ts';
import type { Layer } from './layer.ts';
import { wholeMatcher } from './select.ts';

/** Kustomize looks for lists of containers at any depth, whatever the kind. */
function containerImages(value: Value | undefined, path: readonly string[]): FieldSpec[] {
  if (isList(value)) return value.flatMap((item) => containerImages(item, path));
  if (!isMap(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => {
    if (typeof child !== 'object') return [];
    const holdsContainers = (key === 'containers' || key === 'initContainers') && isList(child);
    return holdsContainers
      ? [{ use: 'images', path: [...path, key, 'image'] }]
      : containerImages(child, [...path, key]);
  });
}

/** An entry of `images`. */
export function setImage(layer: Layer, entry: Ref): void {
  const matches = wholeMatcher(textIn(entry, 'name') ?? '');
  const tagAt = below(entry, 'newTag');
  const numeric = typeof valueIn(tagAt) === 'number';
  if (numeric) layer.fail(tagAt, '`newTag` must be a string, so a tag that looks like a number needs quotes');
  const newTag = numeric ? spellingOf(tagAt) : textIn(tagAt);
  const [newName, digest, suffix] = ['newName', 'digest', 'tagSuffix'].map((key) => textIn(entry, key));
  const done = new Set<Node>();

  const update = (image: Node | undefined): Node | undefined => {
    if (typeof image?.value !== 'string' || done.has(image)) return image;
    const old = splitImage(image.value);
    if (!matches(old.name)) return image;
    const version = newTag || digest ? { tag: newTag, digest } : suffix ? { tag: `${old.tag ?? ''}${suffix}` } : old;
    const chosenAt = newTag ? tagAt : digest ? below(entry, 'digest') : undefined;
    const origin = (nodeOf(chosenAt ?? below(entry, 'newName')) ?? image).origin;
    const node = scalarNode(joinImage({ ...version, name: newName ?? old.name }), origin);
    tagSources.set(node, chosenAt ?? image);
    done.add(node);
    return node;
  };
  const configured = fieldSpecsFor('images', layer.fieldSpecs);
  layer.rewrite((resource) =>
    resource.kind === 'CustomResourceDefinition'
      ? resource.node
      : updateFields(resource, [...containerImages(resource.node.value, []), ...configured], update),
  );
}
