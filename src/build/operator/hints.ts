import type { Build, Operator } from '../../model/build.ts';
import type { Source } from '../../model/node.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { ScanIndex } from '../discovery/scan-index.ts';
import { operatorFor } from '../kinds.ts';
import { MENTION } from '../mentions.ts';
import { NOTHING } from '../output.ts';
import { directoriesAbove, directoryOf, relativeTo } from '../paths.ts';
import { pinInScript } from './script-pins.ts';
import { isPinned } from './versions.ts';

const SCRIPT_NAME = /(?:^|\/)(?:Makefile|[Jj]ustfile|\.env|[^/]*\.(?:sh|bash|mk|tf|tfvars))$/;
/** Where variables are kept, as seen from a script's directory or the one above it. */
const VARIABLES_NAME =
  /^(?:(?:defaults|vars|group_vars|environments|envs?)\/(?:[^/]+\/)?[^/]+\.ya?ml|[^/]*(?:env|var|version|config)[^/]*\.\w+|\.env)$/;
const MAX_VARIABLE_FILES = 20;

function variableFiles(workspace: Workspace, file: string): Source[] {
  const paths = directoriesAbove(file)
    .slice(0, 2)
    .flatMap((directory) =>
      workspace.filesUnder(directory).filter((path) => {
        const name = relativeTo(directory, path);
        return VARIABLES_NAME.test(name) && (SCRIPT_NAME.test(name) || /\.ya?ml$/.test(name));
      }),
    )
    .slice(0, MAX_VARIABLE_FILES);
  workspace.preload(paths);
  return paths.flatMap((path) => workspace.source(path) ?? []);
}

/**
 * The files of the builds whose resources may run under an operator that no build pins. Once one is pinned, that leaves
 * the loose resources, and only if every pinned operator has a resource of its own.
 */
function unpinnedHomes(builds: readonly Build[], pinning: readonly Build[], operator: Operator): string[] {
  const holds = ({ manifests }: Build): boolean => manifests.some((manifest) => operatorFor(manifest) === operator);
  const homes = builds.filter(
    (build) => (!pinning.length || (build.tool === 'plain' && !build.operators.length)) && holds(build),
  );
  return homes.length && pinning.every(holds) ? homes.map(({ file }) => file) : [];
}

/**
 * Where no build pins an operator, a script, a Makefile or a role's variables often do. They are never run, so what
 * they say only improves the assumption.
 */
export function hintedBuilds(workspace: Workspace, scanned: ScanIndex, builds: readonly Build[]): Build[] {
  return (['awx', 'eda'] as const).flatMap((operator) => {
    const pinning = builds.filter(({ operators }) =>
      operators.some((each) => each.operator === operator && isPinned(each)),
    );
    const near = new Set(unpinnedHomes(builds, pinning, operator).flatMap(directoriesAbove));
    if (!near.size) return [];
    const isNear = (path: string): boolean =>
      MENTION.test(path) || near.has(directoryOf(path)) || near.has(directoryOf(directoryOf(path)));
    const scripts = scanned.unscanned.filter((path) => SCRIPT_NAME.test(path) && isNear(path));
    workspace.preload(scripts);
    const built = new Set(pinning.flatMap(({ inputs }) => [...inputs]));
    return [...scripts, ...scanned.where((scan) => scan.mentions).filter((file) => !built.has(file))].flatMap(
      (file): Build[] => {
        const id = `hint:${operator}:${file}`;
        const { value: pin, inputs } = workspace.remember(id, () => {
          const source = workspace.source(file);
          return source && pinInScript(source, operator, () => variableFiles(workspace, file));
        });
        return pin ? [{ ...NOTHING, id, file, tool: 'plain', inputs, hint: { operator, pin } }] : [];
      },
    );
  });
}
