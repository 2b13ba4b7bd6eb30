import type { Node, Origin } from '../model/node.ts';
import type { Problem } from '../model/problem.ts';
import { pointAt } from '../model/ref.ts';
import { code } from '../model/wording.ts';
import type { Workspace } from '../workspace/workspace.ts';

export function problemAt(origin: Origin, message: string): Problem {
  return { message, at: pointAt(origin) };
}

/** The YAML documents of a configuration or policy file. In kustomize's dialect `off` is text, as a severity must be. */
export function readDocuments(workspace: Workspace, file: string): { documents: readonly Node[]; problems: Problem[] } {
  const { documents = [], duplicates = [], error } = workspace.yaml(file, 'kustomize') ?? {};
  const problems = duplicates.map(({ name, second }) => ({
    ...problemAt(second.key, `${code(name)} is set twice, and the first is ignored. Keep one.`),
    variant: name,
  }));
  return {
    documents,
    problems: error ? [problemAt(error.origin, `This file is not valid YAML: ${error.reason}.`)] : problems,
  };
}
