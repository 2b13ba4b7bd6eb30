import type { Build, Manifest } from '../model/build.ts';
import type { RaisedProblem } from '../model/problem.ts';
import { below, rootOf } from '../model/ref.ts';
import { code } from '../model/wording.ts';
import { locationOf } from '../yaml/source.ts';
import { MENTION } from './mentions.ts';

const DEPLOYING_KINDS = /^(?:Application(?:Set)?|Subscription|HelmRelease|Kustomization)$/;

const contentOf = ({ node }: Manifest): string => JSON.stringify(node.value);

/** Reports an object that deploys AWX or EDA and shares its name. Kustomize refuses that; other tools keep the last. */
export function withNamesakes(build: Build): Build {
  const seen = new Map<string, Manifest>();
  const problems: RaisedProblem[] = [];
  for (const manifest of build.manifests) {
    const { apiVersion, kind, name, namespace, node } = manifest;
    if (!name || !DEPLOYING_KINDS.test(kind)) continue;
    const key = `${apiVersion} ${kind} ${namespace} ${name}`;
    const first = seen.get(key);
    seen.set(key, first ?? manifest);
    if (!first || contentOf(first) === contentOf(manifest) || !MENTION.test(contentOf(first) + contentOf(manifest)))
      continue;
    const { file, line } = locationOf(first.node.origin);
    problems.push({
      rule: 'duplicate-object',
      at: below(rootOf(node), 'metadata', 'name'),
      variant: key,
      message: `${code(`${file}:${line}`)} already has ${code(`${kind} ${name}`)}. One overwrites the other, so only one of the two is deployed. Rename one.`,
    });
  }
  return problems.length ? { ...build, problems: [...build.problems, ...problems] } : build;
}
