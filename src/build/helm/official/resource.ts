import { type Manifest, manifestOf } from '../../../model/build.ts';
import { fix, removal } from '../../../model/fix.ts';
import { type MapNode, mapNode, type Node } from '../../../model/node.ts';
import { isMap, type Path } from '../../../model/value.ts';
import { type Chart, drafted, named } from './chart.ts';
import type { Part } from './part.ts';

const ENABLED = ['AWX', 'enabled'];
const SPEC = ['AWX', 'spec'];
const ROOT_CONTEXT = { runAsGroup: 0, runAsUser: 0, fsGroup: 0, fsGroupChangePolicy: 'OnRootMismatch' };

/** The templates reach into these without checking, and a key left empty removes the chart's default. */
export function checkStructure(chart: Chart): void {
  const always = chart.has('customVolumes') || chart.isOn(ENABLED);
  const maps: Path[] = [
    ['AWX'],
    ...(always ? [SPEC, ['AWX', 'postgres']] : []),
    ...(chart.has('rbac') ? [['rbac']] : []),
  ];
  const path = maps.find((each) => !isMap(chart.value(each)));
  if (!path) return;
  const at = chart.ref(path);
  if (chart.given(path) !== null) chart.fail(path, `${named(path)} must be a map.`);
  else {
    const remove = fix('Remove the empty key', removal(at));
    chart.fail(path, `${named(path)} is empty, which removes the chart's default for it. Remove the key.`, [remove]);
  }
}

function builtSpec(chart: Chart, parts: readonly Part[]): Node {
  const origin = chart.origin(ENABLED);
  const given = chart.node(SPEC);
  const own = given?.type === 'map' ? given : mapNode(new Map(), origin);
  if (given === own && own.entries.size === 0) {
    chart.fail(SPEC, `${named(SPEC)} is left with no field at all. Set \`admin_user\`, or any other.`);
  }
  if (!own.entries.has('security_context_settings')) {
    chart.report(
      'helm-runs-as-root',
      ENABLED,
      'The chart adds a `security_context_settings` that runs the AWX pods as root, which the operator alone does ' +
        'not do. Set `AWX.spec.security_context_settings` to `{}`, or to your own.',
    );
  }
  const fields = Object.assign({ security_context_settings: ROOT_CONTEXT }, ...parts.map((part) => part.spec));
  const added = drafted(fields, origin) as MapNode;
  return mapNode(new Map([...added.entries, ...own.entries]), own.origin);
}

/** The AWX resource, if it is enabled. */
export function resourceOf(chart: Chart, parts: readonly Part[]): Manifest[] {
  if (!chart.isOn(ENABLED)) return [];
  const optional = (name: string): Node | undefined =>
    chart.has('resourceMetadata') && chart.isOn(['AWX', name]) ? chart.node(['AWX', name]) : undefined;
  const draft = {
    apiVersion: 'awx.ansible.com/v1beta1',
    kind: 'AWX',
    metadata: { name: chart.pasted(['AWX', 'name']), labels: optional('labels'), annotations: optional('annotations') },
    spec: builtSpec(chart, parts),
  };
  const node = drafted(draft, chart.origin(ENABLED)) as MapNode;
  const key = chart.origin(chart.given(SPEC) === undefined ? ENABLED : SPEC);
  return [manifestOf(mapNode(new Map([...node.entries, ['spec', { key, node: draft.spec }]]), node.origin))];
}
