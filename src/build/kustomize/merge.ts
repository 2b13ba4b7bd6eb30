import { type Entry, listNode, type MapNode, mapNode, type Node, type ScalarNode } from '../../model/node.ts';
import { stringAt, valueAt } from '../../model/value.ts';

/** Lists of Kubernetes' own kinds that merge item by item, with the keys that can identify an item. */
const MERGE_KEYS: ReadonlyMap<string, readonly string[]> = new Map([
  ...'containers initContainers env volumes imagePullSecrets secrets'
    .split(' ')
    .map((field): [string, string[]] => [field, ['name']]),
  ['volumeMounts', ['mountPath']],
  ['ports', ['containerPort', 'port']],
  ['hostAliases', ['ip']],
  ['topologySpreadConstraints', ['topologyKey']],
]);

interface MergeRules {
  readonly builtIn?: boolean;
  /** What a scalar becomes when it is laid over another. */
  overwrite?(old: ScalarNode, patch: ScalarNode): ScalarNode;
  /** Told when a patch has a map, a list or a scalar in the place of another of the three. */
  clash?(field: string, old: Node, patch: Node): void;
}

const directiveOf = (node: Node): string | undefined => stringAt(node.value, ['$patch']);

function mergeItems(
  target: readonly Node[],
  patch: readonly Node[],
  keys: readonly string[],
  rules: MergeRules,
): Node[] {
  const identify = (item: Node): unknown =>
    keys.map((key) => valueAt(item.value, [key])).find((id) => id !== undefined);
  const items = patch.filter((item) => identify(item) !== undefined);
  const kept = patch.some((item) => directiveOf(item) === 'replace' && identify(item) === undefined) ? [] : target;
  const byId = new Map(kept.map((item) => [identify(item), item]));
  const patched = new Set(items.map(identify));
  return [
    ...items.flatMap((item) => mergeNodes(byId.get(identify(item)), item, rules) ?? []),
    ...kept.filter((item) => !patched.has(identify(item))),
  ];
}

function mergeMaps(target: MapNode | undefined, patch: MapNode, rules: MergeRules): MapNode {
  const entries = new Map<string, Entry>(target?.entries);
  for (const [name, entry] of patch.entries) {
    if (name === '$patch') continue;
    const old = entries.get(name);
    const node = mergeNodes(old?.node, entry.node, rules, name);
    if (!node) entries.delete(name);
    // A key stays beside the text that its value is blamed on.
    else entries.set(name, { key: old && node.origin === old.node.origin ? old.key : entry.key, node });
  }
  return mapNode(entries, (target ?? patch).origin);
}

/** A strategic merge patch. A custom resource has no merge keys, so its lists are replaced. Undefined deletes. */
export function mergeNodes(target: Node | undefined, patch: Node, rules: MergeRules, field = ''): Node | undefined {
  if (patch.value === null) return undefined;
  if (target && target.value !== null && target.type !== patch.type) rules.clash?.(field, target, patch);
  if (patch.type === 'scalar') return (target?.type === 'scalar' && rules.overwrite?.(target, patch)) || patch;
  if (patch.type === 'list') {
    const keys = rules.builtIn ? MERGE_KEYS.get(field) : undefined;
    if (!keys) return patch;
    return listNode(mergeItems(target?.type === 'list' ? target.items : [], patch.items, keys, rules), patch.origin);
  }
  const directive = directiveOf(patch);
  if (directive === 'delete') return undefined;
  return mergeMaps(target?.type === 'map' && directive !== 'replace' ? target : undefined, patch, rules);
}
