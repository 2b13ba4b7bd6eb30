import { listNode, type MapNode, mapNode, type Node, type Origin, scalarNode, withNode } from '../../model/node.ts';
import { isList, isMap, type Path, type Scalar, type Value } from '../../model/value.ts';

const MAX_LIST_INDEX = 1000;

/** Helm's merge of two layers: maps merge, and anything else replaces what was there. */
export function mergeValues(lower: MapNode | undefined, upper: Node | undefined): MapNode | undefined {
  if (upper?.type !== 'map') return lower;
  if (!lower) return upper;
  const entries = new Map(lower.entries);
  for (const [name, entry] of upper.entries) {
    const old = entries.get(name)?.node;
    const merged = old?.type === 'map' && entry.node.type === 'map' ? mergeValues(old, entry.node) : undefined;
    entries.set(name, merged ? { key: entry.key, node: merged } : entry);
  }
  return mapNode(entries, upper.origin);
}

/** Lays values over a chart's defaults. A null removes a default, and stays where there is none. */
export function overDefaults(defaults: MapNode, values: MapNode | undefined): MapNode {
  if (!values) return defaults;
  const entries = new Map(values.entries);
  for (const [name, fallback] of defaults.entries) {
    const given = entries.get(name);
    if (!given) entries.set(name, fallback);
    else if (given.node.value === null) entries.delete(name);
    else if (given.node.type === 'map' && fallback.node.type === 'map') {
      entries.set(name, { key: given.key, node: overDefaults(fallback.node, given.node) });
    }
  }
  return mapNode(entries, values.origin);
}

export function withoutNulls(map: MapNode): MapNode {
  const kept = [...map.entries]
    .filter(([, { node }]) => node.value !== null)
    .map(([name, { key, node }]) => [name, { key, node: node.type === 'map' ? withoutNulls(node) : node }] as const);
  return mapNode(new Map(kept), map.origin);
}

/** Reads the name in `--set a.b[0].c\.d=…`. */
function settingPath(name: string): Path {
  return Array.from(name.matchAll(/\[(\d+)\]|((?:\\.|[^.[\\])+)/g), ([, index, key = '']) =>
    index ? Math.min(Number(index), MAX_LIST_INDEX) : key.replace(/\\(.)/g, '$1'),
  );
}

function typedSetting(text: string): Scalar {
  const word = text.toLowerCase();
  if (word === 'true' || word === 'false') return word === 'true';
  if (word === 'null') return null;
  return /^(?:0|[1-9]\d{0,17}|[-+]\d{1,18})$/.test(text) ? Number(text) : text;
}

/** The value in `--set name=…`, or in `--set-string` if `asString`. */
export function settingNode(text: string, origin: Origin, asString: boolean): Node {
  const scalar = (part: string): Node => {
    const unescaped = part.replace(/\\(.)/gs, '$1');
    return scalarNode(asString ? unescaped : typedSetting(unescaped), origin);
  };
  const items = /^\{(?!\{)(.*)\}$/s.exec(text)?.[1];
  return items === undefined ? scalar(text) : listNode(items.split(/(?<!\\),/).map(scalar), origin);
}

function withSetting(root: Node | undefined, [step, ...rest]: Path, node: Node, key: Origin): Node {
  if (step === undefined) return node;
  if (typeof step === 'string') {
    const old = root?.type === 'map' ? root.entries.get(step) : undefined;
    return withNode(root, [step], withSetting(old?.node, rest, node, key), rest.length && old ? old.key : key) ?? node;
  }
  const items = root?.type === 'list' ? [...root.items] : [];
  while (items.length < step) items.push(scalarNode(null, key));
  items[step] = withSetting(items[step], rest, node, key);
  return listNode(items, root?.origin ?? key);
}

/** Applies one `--set`. `key` is where its name is written. */
export function setValue(values: MapNode | undefined, name: string, node: Node, key: Origin): MapNode | undefined {
  const result = withSetting(values, settingPath(name), node, key);
  return result.type === 'map' ? result : values;
}

/** What `{{ .value }}` prints. Numbers are floats to Helm, and Go prints large ones with an exponent. */
export function printed(value: Value | undefined): string {
  if (isList(value)) return `[${value.map(printed).join(' ')}]`;
  if (isMap(value))
    return `map[${Object.entries(value)
      .map(([key, item]) => `${key}:${printed(item)}`)
      .join(' ')}]`;
  if (typeof value !== 'number' || Math.abs(value) < 1e6) return String(value ?? '');
  return value.toExponential().replace(/e\+(\d)$/, 'e+0$1');
}
