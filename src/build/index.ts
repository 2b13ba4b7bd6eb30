import type { Build } from '../model/build.ts';
import type { Workspace } from '../workspace/workspace.ts';

export function findBuilds(
  _workspace: Workspace,
  _options: { excludes(file: string): boolean; also: ReadonlySet<string> },
): Build[] {
  throw new Error('Building is not written yet');
}
