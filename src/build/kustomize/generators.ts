import { manifestOf } from '../../model/build.ts';
import {
  type Entry,
  generatedNode,
  type MapNode,
  mapNode,
  nodeAt,
  type Origin,
  type Source,
  scalarNode,
} from '../../model/node.ts';
import type { Ref } from '../../model/ref.ts';
import { below, fileOf, itemsIn, nodeOf, originIn, textIn, valueIn } from '../../model/ref.ts';
import { code } from '../../model/wording.ts';
import { embeddedSource, wholeOf } from '../../yaml/source.ts';
import { rewritten } from '../manifests.ts';
import { withEntries, withField } from '../nodes.ts';
import { markedPartial, NOT_COMMITTED } from '../partial.ts';
import { baseName } from '../paths.ts';
import { type Layer, type Resource, shapedBy } from './layer.ts';
import { mayBeUnseen } from './patches.ts';
import { isNamedBy } from './select.ts';

type Kind = 'ConfigMap' | 'Secret';

/** `value` is undefined for a file that is not committed. */
interface Pair {
  readonly name: string;
  readonly value: string | undefined;
  readonly key: Origin;
  readonly origin: Origin;
}

function pairIn(source: Source, start: number, end: number): Pair {
  const equals = source.text.slice(start, end).indexOf('=');
  const keyEnd = equals < 0 ? end : start + equals;
  const origin = { source, start: Math.min(keyEnd + 1, end), end };
  return {
    name: source.text.slice(start, keyEnd),
    value: source.text.slice(origin.start, end),
    key: { source, start, end: keyEnd },
    origin,
  };
}

function pairsOf(layer: Layer, directory: string, entry: Ref, kind: Kind): { pairs: Pair[]; partial: boolean } {
  const read = (at: Ref, written?: string): Source | undefined => {
    const source = layer.source(directory, at, written);
    return source && kind === 'Secret' ? { ...source, confidential: true } : source;
  };
  const pairs: Pair[] = [];
  let partial = false;
  const legacyEnv = textIn(entry, 'env') ? [below(entry, 'env')] : [];
  for (const at of [...itemsIn(entry, 'envs'), ...legacyEnv]) {
    const source = read(at);
    partial ||= !source;
    if (!source) continue;
    for (const { index, 0: line } of source.text.matchAll(/(?<=^[ \t]*)[^\s#].*/gm)) {
      pairs.push(pairIn(source, index, index + line.length));
    }
  }
  for (const at of itemsIn(entry, 'literals')) {
    const text = textIn(at) ?? '';
    const host = nodeOf(at)?.origin;
    if (!host || text.indexOf('=') < 1) layer.fail(at, 'a literal must be a string of the form `key=value`');
    else {
      const pair = pairIn(embeddedSource(text, host), 0, text.length);
      pairs.push({ ...pair, value: pair.value?.replace(/^(["'])(.*)\1$/s, '$2') });
    }
  }
  for (const at of itemsIn(entry, 'files')) {
    const text = textIn(at) ?? '';
    const written = text.slice(text.indexOf('=') + 1);
    const source = read(at, written);
    const key = originIn(at);
    const name = written === text ? baseName(text) : text.slice(0, text.indexOf('='));
    pairs.push({ name, value: source?.text, key, origin: source ? wholeOf(source) : key });
  }
  return { pairs, partial };
}

/** Kustomize wraps long values, and the wrapped text is what the name's hash is taken of. */
function encoded(text: string): string {
  const whole = Buffer.from(text).toString('base64');
  return whole.length < 70 ? whole : whole.replace(/.{1,70}/g, '$&\n');
}

function generate(layer: Layer, directory: string, entry: Ref, kind: Kind, common: Ref): Resource {
  const { origin } = nodeOf(entry, 'name') ?? nodeOf(entry) ?? entry.root;
  const { pairs, partial } = pairsOf(layer, directory, entry, kind);
  const data = new Map<string, Entry>();
  for (const { name, value, key, origin: from } of pairs) {
    if (data.has(name)) layer.fail(entry, `a generator has the key ${code(name)} twice`);
    const text = value === undefined ? NOT_COMMITTED : kind === 'Secret' ? encoded(value) : value;
    data.set(name, { key, node: scalarNode(text, from) });
  }
  const metadata = { name: textIn(entry, 'name'), namespace: textIn(entry, 'namespace') };
  const type = kind === 'Secret' ? (textIn(entry, 'type') ?? 'Opaque') : undefined;
  let node = generatedNode({ apiVersion: 'v1', kind, metadata, type }, origin) as MapNode;
  if (data.size || kind === 'Secret') node = withField(node, ['data'], mapNode(data, origin));
  for (const field of ['labels', 'annotations']) {
    for (const added of [nodeOf(common, field), nodeOf(entry, 'options', field)]) {
      const path = ['metadata', field];
      if (added?.type === 'map') node = withField(node, path, withEntries(nodeAt(node, path), added));
    }
  }
  if (partial) node = markedPartial(node, origin);
  const option = (name: string): boolean => valueIn(common, name) === true || valueIn(entry, 'options', name) === true;
  if (option('immutable')) node = withField(node, ['immutable'], scalarNode(true, origin));
  const trail = [...new Set([fileOf(entry), ...pairs.map((pair) => pair.origin.source.file)])];
  return { ...manifestOf(node), earlier: [], needsHash: !option('disableNameSuffixHash'), trail };
}

/** The generated object in the place of an earlier one, whose name and labels it takes over. */
function succeeding(old: Resource, generated: Resource, keepsData: boolean): Resource {
  let { node } = generated;
  for (const path of [['metadata', 'labels'], ['metadata', 'annotations'], ...(keepsData ? [['data']] : [])]) {
    const [lower, upper] = [nodeAt(old.node, path), nodeAt(node, path)];
    if (lower) node = withField(node, path, upper?.type === 'map' ? withEntries(lower, upper) : lower);
  }
  for (const field of ['name', 'namespace'])
    node = withField(node, ['metadata', field], nodeAt(old.node, ['metadata', field]));
  return { ...shapedBy(rewritten(old, node), generated.trail), needsHash: old.needsHash && generated.needsHash };
}

/** An entry of `configMapGenerator` or `secretGenerator`. `common` is `generatorOptions`. */
export function runGenerator(layer: Layer, directory: string, entry: Ref, kind: Kind, common: Ref): void {
  const generated = generate(layer, directory, entry, kind, common);
  const behavior = textIn(entry, 'behavior');
  const amends = behavior === 'merge' || behavior === 'replace';
  const index = layer.resources.findIndex((resource) => isNamedBy(resource, generated));
  const old = layer.resources[index];
  const label = code(`${kind} ${generated.name}`);
  if (!generated.name) layer.fail(entry, 'a generator needs a `name`');
  else if (old && amends)
    layer.resources = layer.resources.with(index, succeeding(old, generated, behavior === 'merge'));
  else if (old) layer.fail(entry, `${label} exists already, so its generator needs \`behavior: merge\` or \`replace\``);
  else if (!amends) layer.resources.push(generated);
  else if (!mayBeUnseen(layer, kind)) layer.fail(entry, `the build has no ${label} for a generator to ${behavior}`);
}
