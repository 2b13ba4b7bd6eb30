import type { Build, Operator, Pin } from '../../model/build.ts';
import { scalarNode } from '../../model/node.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { MENTION } from '../discovery/scan.ts';
import type { Survey } from '../discovery/survey.ts';
import { operatorFor } from '../kinds.ts';
import { rootOf } from '../nodes.ts';
import { NOTHING } from '../output.ts';
import { directoriesAbove, directoryOf } from '../paths.ts';
import { PROJECTS } from './deployment.ts';
import { knownVersion } from './versions.ts';

const SCRIPT_NAME = /(?:^|\/)(?:Makefile|[Jj]ustfile|[^/]*\.(?:sh|bash|mk|tf|tfvars))$/;

/** Ways to name a release, surest first. Each ends where the number starts. */
function lead(operator: Operator, text: string): string[] {
  const project = PROJECTS[operator];
  const assigned = `["']?[ \\t]*(?:[:?]?=|:|\\{[^{}]{0,300}?default *=)[ \\t]*["']?(?:\\$\\{\\w+:-)?v?`;
  const named = [
    `${project}(?:\\.git)?(?:[/\\w]{0,40}\\?ref=|/releases/download/|/|:)v?`,
    `helm (?:upgrade|install)[^\\n]{0,200}/${project}(?:[^\\n]|\\\\\\n){0,200}?--version[ =]["']?v?`,
    `${operator}[\\w-]{0,10}operator[_-](?:chart_)?(?:version|tag|ref|release)${assigned}`,
  ];
  const implied = [`\\boperator[_-](?:version|tag|ref)${assigned}`, 'git checkout (?:tags/)?'];
  return text.includes(`ansible/${project}`) ? [...named, ...implied] : named;
}

function hintIn(workspace: Workspace, file: string, operator: Operator): Pin | undefined {
  const source = workspace.source(file);
  if (!source || !/operator/i.test(source.text)) return undefined;
  for (const pattern of lead(operator, source.text)) {
    for (const { index, 0: whole, 1: text = '' } of source.text.matchAll(
      new RegExp(`${pattern}(\\d+\\.\\d+\\.\\d+)`, 'gi'),
    )) {
      const end = index + whole.length;
      const isComment = /^\s*#/.test(source.text.slice(source.text.lastIndexOf('\n', index) + 1, end));
      if (!isComment) return { text, at: rootOf(scalarNode(text, { source, start: end - text.length, end })) };
    }
  }
  return undefined;
}

/**
 * Where no build pins an operator, a script, a Makefile or a role's variables often do. They are never run, so what
 * they say only improves the assumption.
 */
export function hintedBuilds(workspace: Workspace, survey: Survey, builds: readonly Build[]): Build[] {
  const homes = new Map<Operator, Set<string>>();
  for (const { manifests, file } of builds) {
    for (const operator of manifests.flatMap((manifest) => operatorFor(manifest) ?? [])) {
      homes.set(operator, (homes.get(operator) ?? new Set<string>()).add(file));
    }
  }
  for (const { operator, image, crds } of builds.flatMap((build) => build.operators)) {
    if ([image, crds].some((pin) => pin && knownVersion(operator, pin.text).match !== 'floats')) homes.delete(operator);
  }
  return [...homes].flatMap(([operator, files]) => {
    const near = new Set([...files].flatMap(directoriesAbove));
    const isNear = (path: string): boolean =>
      MENTION.test(path) || near.has(directoryOf(path)) || near.has(directoryOf(directoryOf(path)));
    const scripts = survey.unscanned.filter((path) => SCRIPT_NAME.test(path) && isNear(path));
    workspace.preload(scripts);
    return [...scripts, ...survey.where((scan) => scan.mentions)].flatMap((file): Build[] => {
      const { value: pin, inputs } = workspace.remember(`hint:${operator}:${file}`, () =>
        hintIn(workspace, file, operator),
      );
      return pin
        ? [{ ...NOTHING, id: `hint:${operator}:${file}`, file, tool: 'plain', inputs, hint: { operator, pin } }]
        : [];
    });
  });
}
