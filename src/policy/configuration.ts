import { type Node, nodeAt, scalarNode, withNode } from '../model/node.ts';
import type { Configuration } from '../model/policy.ts';
import { CONFIGURATION_FILE } from '../model/policy.ts';
import type { Problem } from '../model/problem.ts';
import type { Ref } from '../model/ref.ts';
import { listAt, mapAt, stringAt } from '../model/value.ts';
import { code } from '../model/wording.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { spellingOf } from '../yaml/resolve.ts';
import { wholeOf } from '../yaml/source.ts';
import { problemAt, readDocuments } from './documents.ts';
import { schemaProblems, unknownName } from './validate.ts';
import { validateConfiguration } from './validators.generated.ts';

const OTHER_SPELLING = '.github/awx-policy.yaml';

/** A key whose entries are all commented out is null, and means the same as no key. */
function withoutEmptyKeys(root: Node): Node {
  const empty = root.type === 'map' ? [...root.entries].filter(([, { node }]) => node.value === null) : [];
  return empty.reduce<Node>((rest, [key]) => withNode(rest, [key], undefined) ?? rest, root);
}

/** Unquoted, `1.30` is the number 1.3. */
function withVersionsAsText(root: Node): Node {
  const paths = listAt(root.value, ['clusters']).flatMap((_, index) =>
    ['kubernetes', 'platformVersion'].map((key) => ['clusters', index, key]),
  );
  return paths.reduce((result, path) => {
    const node = nodeAt(root, path);
    if (typeof node?.value !== 'number') return result;
    return withNode(result, path, scalarNode(spellingOf({ root, path }) ?? '', node.origin)) ?? result;
  }, root);
}

function impossibleDates(root: Node): Problem[] {
  return listAt(root.value, ['waivers']).flatMap((waiver, index) => {
    const date = stringAt(waiver, ['expires']) ?? '';
    if (!/^\d{4}-\d\d-\d\d$/.test(date) || new Date(date).toJSON()?.startsWith(date)) return [];
    return [{ at: { root, path: ['waivers', index, 'expires'] }, message: `There is no such day as ${code(date)}.` }];
  });
}

/** The configuration file's document, if it has one, and what is wrong with its form. */
export function readConfiguration(workspace: Workspace): { root?: Node; problems: Problem[] } {
  const [file, shadowed] = [CONFIGURATION_FILE, OTHER_SPELLING].filter((path) => workspace.has(path));
  if (!file) return { problems: [] };
  const { documents, problems } = readDocuments(workspace, file);
  const [first, second] = documents;
  const other = shadowed && workspace.source(shadowed);
  if (other) problems.push(problemAt(wholeOf(other), `Only ${code(file)} is read. Merge this file into it.`));
  if (second) problems.push(problemAt(second.origin, 'Only the first document is read. Merge this one into it.'));
  if (!first) return { problems };
  const root = withVersionsAsText(withoutEmptyKeys(first));
  return { root, problems: [...problems, ...schemaProblems(validateConfiguration, root), ...impossibleDates(root)] };
}

/** Overrides and waivers that name no rule. */
export function unknownRules(root: Node, ids: ReadonlySet<string>): Problem[] {
  const overridden = Object.keys(mapAt(root.value, ['rules'])).map((id): [string, Ref] => [
    id,
    { root, path: ['rules', id], key: true },
  ]);
  const waived = listAt(root.value, ['waivers']).map((waiver, index): [string, Ref] => [
    stringAt(waiver, ['rule']) ?? '',
    { root, path: ['waivers', index, 'rule'] },
  ]);
  return [...overridden, ...waived]
    .filter(([id]) => id && !ids.has(id))
    .map(([id, at]) =>
      unknownName(at, id, ids, `No rule has the id ${code(id)}.`, '`awx-policy-bot rules` lists them.'),
    );
}

/** Leaves out each entry that has a problem, whole: a waiver that lost only its misspelt `paths` would cover everything. */
export function validPartOf(root: Node | undefined, problems: readonly Problem[]): Configuration {
  const faulty = new Set(
    problems.filter(({ at, severity }) => at.root === root && !severity).map(({ at }) => at.path.slice(0, 2).join('/')),
  );
  if (root?.type !== 'map') return {};
  const sections = [...root.entries]
    .filter(([section]) => !faulty.has(section))
    .map(([section, { node }]) => {
      const isSound = (key: string | number): boolean => !faulty.has(`${section}/${key}`);
      if (node.type === 'list') return [section, node.value.filter((_, index) => isSound(index))];
      if (node.type === 'scalar') return [section, node.value];
      return [section, Object.fromEntries(Object.entries(node.value).filter(([key]) => isSound(key)))];
    });
  return Object.fromEntries(sections);
}
