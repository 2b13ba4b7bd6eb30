import { type Manifest, manifestOf } from '../../model/build.ts';
import { generatedNode, type MapNode, scalarNode } from '../../model/node.ts';
import { itemsIn, nodeOf, rootOf, specOf, textIn, valueIn } from '../../model/ref.ts';
import { isMap } from '../../model/value.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { parseEmbedded } from '../../yaml/parse.ts';
import { withEntries, withField } from '../nodes.ts';
import { NOTHING, notChecked, type Output } from '../output.ts';
import { forEachCluster } from './clusters.ts';
import { generate } from './generators.ts';
import { fillIn, GENERATED, hasControlFlow, overlaid } from './template.ts';

/** The Applications of an ApplicationSet, as far as its generators can be read from the repository. */
export function generateApplications(workspace: Workspace, set: Manifest): { applications: Manifest[]; gaps: Output } {
  const spec = specOf(set);
  const template = nodeOf(spec, 'template');
  if (template?.type !== 'map') return { applications: [], gaps: NOTHING };
  const patchText = textIn(spec, 'templatePatch') ?? '';
  const patch = patchText && !hasControlFlow(patchText) ? nodeOf(spec, 'templatePatch') : undefined;
  const type = generatedNode({ apiVersion: set.apiVersion, kind: 'Application' }, set.node.origin) as MapNode;

  const applications = itemsIn(spec, 'generators').flatMap((generator, index) => {
    const own = valueIn(generator);
    const override = Object.keys(isMap(own) ? own : {})
      .map((key) => nodeOf(generator, key, 'template'))
      .find(Boolean);
    const asksClusters = JSON.stringify(own).includes('"clusters":');
    const sets = generate(workspace, generator).flatMap((parameters) =>
      asksClusters ? forEachCluster(workspace, template, parameters) : [parameters],
    );
    return sets.map((parameters, position): Manifest => {
      const filled = patch && fillIn(patch, parameters);
      const changes = filled?.type === 'scalar' ? parseEmbedded(filled, 'kubectl').documents[0] : undefined;
      let node = withEntries(overlaid(fillIn(overlaid(template, override), parameters), changes), type);
      const name = textIn(rootOf(node), 'metadata', 'name') ?? GENERATED;
      if (name.includes(GENERATED))
        node = withField(node, ['metadata', 'name'], scalarNode(`${name} ${index}.${position}`, node.origin));
      const files = [...parameters.values()].map(({ origin }) => origin.source.file);
      return { ...manifestOf(node), inputs: new Set([...(set.inputs ?? []), ...files]) };
    });
  });
  const unread = patchText && !patch && /source|destination/.test(patchText);
  const gaps = unread
    ? notChecked(set.node.origin.source.file, 'the `templatePatch` of an ApplicationSet is not applied')
    : NOTHING;
  return { applications, gaps };
}
