import { type Node, partsOf, type ScalarNode, scalarNode } from '../../model/node.ts';
import type { Ref } from '../../model/ref.ts';
import { below, fileOf, itemsIn, nodeOf, originIn, textIn, valueIn } from '../../model/ref.ts';
import { InputError } from '../../model/tree.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { baseName, directoriesAbove, directoryOf, fromRoot } from '../paths.ts';
import { globBase, globMatcher } from './globs.ts';
import { fillIn, normalized, type Parameters } from './template.ts';

/** Far more Applications than one Argo CD can run. */
const MAX_COMBINATIONS = 50_000;

type Pairs = [string, ScalarNode][];

function flattened(node: Node | undefined, prefix = ''): Pairs {
  if (node?.type === 'scalar') return [[prefix, node]];
  return partsOf(node).flatMap(([key, child]) => flattened(child, prefix ? `${prefix}.${key}` : String(key)));
}

/** The names of both template syntaxes, which do not clash. */
function pathParameters(git: Ref, directory: string, file?: string): Pairs {
  const origin = originIn(git);
  const values: Record<string, string> = {
    path: directory,
    'path.path': directory,
    'path.basename': baseName(directory),
    'path.basenameNormalized': normalized(baseName(directory)),
    ...(file && { 'path.filename': baseName(file), 'path.filenameNormalized': normalized(baseName(file)) }),
  };
  for (const [index, step] of directory.split('/').entries()) {
    values[`path[${index}]`] = step;
    values[`path.segments.${index}`] = step;
  }
  const prefix = textIn(git, 'pathParamPrefix');
  return Object.entries(values).map(([name, value]) => [
    prefix ? `${prefix}.${name}` : name,
    scalarNode(value, origin),
  ]);
}

function matching(workspace: Workspace, entries: readonly Ref[], kind: 'files' | 'directories'): string[] {
  const patterns = (excluding: boolean): string[] =>
    entries
      .filter((entry) => (valueIn(entry, 'exclude') === true) === excluding)
      .flatMap((entry) => fromRoot(textIn(entry, 'path') ?? '') ?? []);
  const excluded = patterns(true).map((pattern) => globMatcher(pattern, kind === 'files'));
  const found = patterns(false).flatMap((pattern) => {
    const files = workspace.filesUnder(globBase(pattern));
    const directories = (): string[] => [
      ...new Set([...new Set(files.map(directoryOf))].flatMap((each) => [each, ...directoriesAbove(each)])),
    ];
    const matches = globMatcher(pattern, kind === 'files');
    return (kind === 'files' ? files : directories().filter((each) => !/(?:^|\/)\./.test(each))).filter((path) =>
      matches(path),
    );
  });
  return [...new Set(found)].filter((path) => !excluded.some((test) => test(path)));
}

function fromGit(workspace: Workspace, git: Ref): Pairs[] {
  const files = matching(workspace, itemsIn(git, 'files'), 'files');
  workspace.preload(files);
  return [
    ...matching(workspace, itemsIn(git, 'directories'), 'directories').map((directory) =>
      pathParameters(git, directory),
    ),
    ...files.flatMap((file) => {
      const parsed = workspace.yaml(file, 'kubectl');
      const [document] = parsed?.documents ?? [];
      const elements = document?.type === 'list' ? document.items : parsed?.error ? [] : [document];
      return elements.map((element) => [...flattened(element), ...pathParameters(git, directoryOf(file), file)]);
    }),
  ];
}

function matrix(workspace: Workspace, at: Ref): Parameters[] {
  const [outer, inner] = itemsIn(at, 'generators');
  const template = inner && nodeOf(inner);
  if (!outer || !template) return [];
  const combinations: Parameters[] = [];
  for (const first of generate(workspace, outer)) {
    // The second generator may use the parameters of the first, but keeps its own in `values`.
    const values = JSON.stringify(template.value).includes('"values"');
    for (const second of generate(workspace, { root: values ? template : fillIn(template, first), path: [] })) {
      combinations.push(new Map([...second, ...first]));
    }
    if (combinations.length > MAX_COMBINATIONS) {
      throw new InputError(`${fileOf(at)}: an ApplicationSet generates more than ${MAX_COMBINATIONS} Applications`);
    }
  }
  return combinations;
}

function merge(workspace: Workspace, at: Ref): Parameters[] {
  const keys = itemsIn(at, 'mergeKeys').map((key) => textIn(key) ?? '');
  const identify = (parameters: Parameters): string => JSON.stringify(keys.map((key) => parameters.get(key)?.value));
  const [first = [], ...rest] = itemsIn(at, 'generators').map((each) => generate(workspace, each));
  const overrides = rest.map((sets) => new Map(sets.map((set) => [identify(set), set])));
  return first.map((set) => new Map([...set, ...overrides.flatMap((each) => [...(each.get(identify(set)) ?? [])])]));
}

/** One set of parameters for each Application. A generator that asks a cluster or a service gives one, unknown. */
export function generate(workspace: Workspace, generator: Ref): Parameters[] {
  if (nodeOf(generator, 'matrix')) return matrix(workspace, below(generator, 'matrix'));
  if (nodeOf(generator, 'merge')) return merge(workspace, below(generator, 'merge'));
  const type = ['list', 'git', 'clusters'].find((each) => nodeOf(generator, each)) ?? '';
  const at = below(generator, type);
  const listed = itemsIn(at, 'elements').map((element) => flattened(nodeOf(element)));
  const sets = type === 'git' ? fromGit(workspace, at) : type === 'list' && !textIn(at, 'elementsYaml') ? listed : [[]];
  const values = nodeOf(at, 'values');
  const wanted = flattened(nodeOf(generator, 'selector', 'matchLabels'));
  return sets
    .map((pairs) => new Map([...pairs, ...flattened(values && fillIn(values, new Map(pairs)), 'values')]))
    .filter((set) =>
      wanted.every(([name, { value }]) => type === 'clusters' || String(set.get(name)?.value) === String(value)),
    );
}
