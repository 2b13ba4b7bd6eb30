import { append } from '../../model/groups.ts';
import { type Node, nodeAt, scalarNode, withNode } from '../../model/node.ts';
import type { Ref } from '../../model/ref.ts';
import { below, textIn } from '../../model/ref.ts';
import { code } from '../../model/wording.ts';
import { isClusterScoped } from '../kinds.ts';
import { rewritten } from '../manifests.ts';
import { mapScalars } from '../nodes.ts';
import { fieldAt, splitFieldPath } from './field-paths.ts';
import { fieldSpecsFor, updateFields } from './field-specs.ts';
import { type Layer, type Resource, shapedBy } from './layer.ts';
import { mayBeUnseen } from './patches.ts';
import { sameIdentity, selector } from './select.ts';

/** Makes fields that name another object follow that object's new name. */
export function followRenames(layer: Layer): void {
  const renamed = new Map<string, Resource[]>();
  for (const resource of layer.resources) {
    // An operator's Deployment has always been renamed, and nothing that matters refers to it.
    if (resource.install || resource.earlier.every(({ name }) => name === resource.name)) continue;
    for (const name of new Set(resource.earlier.map((identity) => identity.name))) {
      if (name !== resource.name) append(renamed, `${resource.kind} ${name}`, resource);
    }
  }
  if (!renamed.size) return;
  const specs = fieldSpecsFor('nameReference', layer.fieldSpecs);
  layer.rewrite((referrer) =>
    updateFields(referrer, specs, (field, { refersTo }) => {
      const follow = (name: Node): Node => {
        const candidates = (renamed.get(`${refersTo} ${name.value}`) ?? []).filter(
          (each) =>
            isClusterScoped(each) ||
            isClusterScoped(referrer) ||
            (each.namespace || 'default') === (referrer.namespace || 'default'),
        );
        const target =
          candidates.length > 1 ? candidates.find((each) => each.affixes === referrer.affixes) : candidates[0];
        return target ? scalarNode(target.name, name.origin) : name;
      };
      const name = nodeAt(field, ['name']);
      return name ? withNode(field, ['name'], follow(name)) : field && mapScalars(field, follow);
    }),
  );
}

/** An entry of `vars`. Its value is read when the whole build is finished. */
export function defineVariable(layer: Layer, definition: Ref): void {
  const name = textIn(definition, 'name') ?? '';
  const target = layer.resources.find(selector(below(definition, 'objref'), 'any'));
  if (target) layer.variables.add({ name, definition, target });
  else if (!mayBeUnseen(layer, textIn(definition, 'objref', 'kind'))) {
    layer.fail(definition, `the variable ${code(name)} refers to no object of the build`);
  }
}

export function expandVariables(layer: Layer): void {
  if (!layer.variables.size) return;
  const values = new Map<string, { node: Node; trail: readonly string[] }>();
  for (const { name, definition, target } of layer.variables) {
    const resource = layer.resources.find((each) => sameIdentity(each, target));
    const path = textIn(definition, 'fieldref', 'fieldpath') ?? textIn(definition, 'fieldref', 'fieldPath');
    const node =
      resource && fieldAt(resource.node, splitFieldPath((path ?? 'metadata.name').replace(/\[(\d+)\]/g, '.$1')));
    if (resource && node) values.set(name, { node, trail: resource.trail });
    else if (!resource?.install)
      layer.fail(definition, `the variable ${code(name)} refers to a field that does not exist`);
  }
  const specs = fieldSpecsFor('varReference', layer.fieldSpecs);
  layer.resources = layer.resources.map((resource) => {
    const trail: string[] = [];
    const lookUp = (name: string | undefined): Node | undefined => {
      const found = values.get(name ?? '');
      trail.push(...(found?.trail ?? []));
      return found?.node;
    };
    const expand = (scalar: Node): Node => {
      if (typeof scalar.value !== 'string' || !scalar.value.includes('$(')) return scalar;
      const text = scalar.value.replace(/\$\(([^()]+)\)/g, (whole, name) => String(lookUp(name)?.value ?? whole));
      return lookUp(/^\$\(([^()]+)\)$/.exec(scalar.value)?.[1]) ?? scalarNode(text, scalar.origin);
    };
    const node = updateFields(resource, specs, (field) => field && mapScalars(field, expand));
    return shapedBy(rewritten(resource, node), trail);
  });
}
