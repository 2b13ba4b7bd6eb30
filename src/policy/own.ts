import { CelError } from '../cel/index.ts';
import type { Node } from '../model/node.ts';
import type { OwnPolicy, PolicyDefinition } from '../model/policy.ts';
import type { Problem } from '../model/problem.ts';
import type { Ref } from '../model/ref.ts';
import { compareReleases } from '../model/releases.ts';
import { listAt, type Path } from '../model/value.ts';
import { code } from '../model/wording.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { RELEASE_PATH, THIS_PATH } from './declarative.ts';
import { readDocuments } from './documents.ts';
import { compileExpression, expressionsIn } from './expressions.ts';
import { filesMatching } from './globs.ts';
import { parsePath } from './paths.ts';
import { schemaProblems } from './validate.ts';
import { validatePolicy } from './validators.generated.ts';

const ROOTS: readonly unknown[] = ['spec', 'metadata', 'kind', 'apiVersion', RELEASE_PATH];

function expressionProblems(source: string, at: Ref): Problem[] {
  try {
    compileExpression(source);
    return [];
  } catch (error) {
    if (!(error instanceof CelError)) throw error;
    return [{ at, message: `This is not a valid CEL expression: ${code(error.message)}.`, variant: source }];
  }
}

function pathProblems(text: string, at: Ref): Problem[] {
  if (ROOTS.includes(parsePath(text)?.[0])) return [];
  return [
    {
      at,
      message: `${code(text)} is not a path from the root of the resource, such as \`spec.ingress_hosts[*].hostname\`.`,
    },
  ];
}

/** What is wrong with a policy, in form or in meaning. */
export function definitionProblems(root: Node): Problem[] {
  const malformed = schemaProblems(validatePolicy, root);
  if (malformed.length) return malformed;
  const { path, when, onlyIfSet, message, fix, releases } = root.value as unknown as PolicyDefinition;
  const ref = (...steps: Path): Ref => ({ root, path: steps });
  const inTemplate = (text: unknown, at: Ref): Problem[] =>
    typeof text === 'string' ? expressionsIn(text).flatMap((source) => expressionProblems(source, at)) : [];
  const inFix = (text: string, at: Ref): Problem[] => (text === THIS_PATH ? [] : pathProblems(text, at));
  const isEmptyRange = releases?.since && releases.before && compareReleases(releases.since, releases.before) >= 0;
  return [
    ...(typeof path === 'string'
      ? pathProblems(path, ref('path'))
      : path.flatMap((text, index) => pathProblems(text, ref('path', index)))),
    ...(when ? expressionProblems(when, ref('when')) : []),
    ...(when || onlyIfSet ? [] : [{ at: ref('path'), message: 'A policy needs `when`, `onlyIfSet: true` or both.' }]),
    ...(isEmptyRange
      ? [{ at: ref('releases'), message: 'No release is in this range: `before` is the first one outside it.' }]
      : []),
    ...inTemplate(message, ref('message')),
    ...Object.entries(fix?.set ?? {}).flatMap(([text, value]) => [
      ...inFix(text, ref('fix', 'set', text)),
      ...inTemplate(value, ref('fix', 'set', text)),
    ]),
    ...(fix?.remove ?? []).flatMap((text, index) => inFix(text, ref('fix', 'remove', index))),
  ];
}

export interface OwnPolicies {
  readonly policies: readonly OwnPolicy[];
  /** The ids of invalid policies too, so that an override of one is not a second mistake. */
  readonly ids: ReadonlySet<string>;
  readonly problems: readonly Problem[];
  /** Globs of the configuration that match nothing. */
  readonly unmatched: readonly Problem[];
}

/** Reads the repository's own policies. One that is invalid is left out, with a problem that blocks. */
export function readOwnPolicies(
  workspace: Workspace,
  configuration: Node | undefined,
  builtIn: ReadonlySet<string>,
): OwnPolicies {
  const unmatched: Problem[] = [];
  const files = listAt(configuration?.value, ['policies']).flatMap((glob, index) => {
    if (typeof glob !== 'string' || !configuration) return [];
    const matches = filesMatching(workspace, glob).filter((file) => /\.(?:ya?ml|json)$/.test(file));
    const message = `No YAML file matches ${code(glob)}, so it adds no policy. The path starts at the root of the repository.`;
    if (!matches.length)
      unmatched.push({ at: { root: configuration, path: ['policies', index] }, message, severity: 'warning' });
    return matches;
  });
  workspace.preload(files);

  const [policies, problems, ids] = [[] as OwnPolicy[], [] as Problem[], new Set<string>()];
  for (const file of new Set(files)) {
    const read = readDocuments(workspace, file);
    problems.push(...read.problems);
    for (const root of read.documents) {
      const definition = root.value as unknown as PolicyDefinition;
      const found = definitionProblems(root);
      if (!found.length && (builtIn.has(definition.id) || ids.has(definition.id))) {
        found.push({
          at: { root, path: ['id'] },
          message: `Another rule has the id ${code(definition.id)}. Choose a new one.`,
        });
      }
      if (typeof definition.id === 'string') ids.add(definition.id);
      problems.push(...found);
      if (!found.length) policies.push({ file, definition, node: root });
    }
  }
  return { policies, ids, problems, unmatched };
}
