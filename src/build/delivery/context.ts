import type { Manifest } from '../../model/build.ts';
import { hasTemplateMarks, isPlaceholder } from '../../model/placeholder.ts';
import type { Ref } from '../../model/ref.ts';
import { below, fileOf, textIn } from '../../model/ref.ts';
import { code } from '../../model/wording.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Reach } from '../discovery/scan-index.ts';
import type { FindManifest } from '../flux/references.ts';
import { isIgnored } from '../ignored.ts';
import { MENTION } from '../mentions.ts';
import { NOTHING, type Output, withoutFailures } from '../output.ts';
import { fromRoot } from '../paths.ts';

/** What one Flux, Argo CD or k3s object deploys. */
export interface Delivery {
  /** What was found at its paths. With the object and what it names, that decides the output. */
  readonly listing?: readonly string[];
  render(find: FindManifest): Output;
}

/** The part of the tree that a Flux Kustomization or an Argo CD source deploys. */
export type Target =
  | { readonly directory: string; readonly files: readonly string[]; readonly namesOurs: boolean }
  | { readonly directory?: undefined; readonly output: Output };

/** Objects with these names deploy their own repository. Any other with the path `.` is taken to deploy another. */
const OWN_ROOT = /root|boot|apps|cluster|flux-system|gitops|home|main|infra/i;

/** Resolves `source.path`. Only the files that may lead to something of ours are listed. */
export function targetOf(workspace: Workspace, reach: Reach, declaration: Manifest, source: Ref): Target {
  const written = textIn(source, 'path') ?? '.';
  const directory = fromRoot(written);
  const names = `${declaration.name} ${textIn(source, 'sourceRef', 'name') ?? ''}`;
  const mentions = MENTION.test(`${names} ${written}`);
  if (directory === '.' && !mentions && !OWN_ROOT.test(names)) return { output: NOTHING };
  const all = directory === undefined ? [] : workspace.filesUnder(directory);
  const matters = mentions || reach.also.has(declaration.node.origin.source.file);
  if (directory !== undefined && all.length) {
    const files = reach.directories.has(directory) ? all.filter((file) => reach.files.has(file)) : [];
    return files.length || matters ? { directory, files, namesOurs: mentions } : { output: NOTHING };
  }
  if (!matters) return { output: NOTHING };
  const at = below(source, 'path');
  const unknown = isPlaceholder(written) || hasTemplateMarks(written);
  // A path whose first step is here is a slip. Any other may well be in another repository.
  const [first = ''] = (directory ?? '').split('/');
  const isSlip =
    !unknown &&
    (first === directory || workspace.filesUnder(first).length > 0) &&
    !isIgnored(workspace, `${directory}/`, '.gitignore');
  const reason = `the path ${code(written)} ${unknown ? 'is filled in later' : 'is not in this repository'}`;
  return { output: { ...NOTHING, gaps: [{ file: fileOf(at), reason, ...(isSlip && { failsAt: at }) }] } };
}

/** The target, if its source is another repository. A path that is here too still counts if it names AWX or EDA. */
export function inAnotherRepository(target: Target): Target {
  if (target.directory !== undefined) return target.namesOurs ? target : { output: NOTHING };
  return { output: withoutFailures(target.output) };
}

export function listingOf(target: Target): readonly string[] {
  return target.directory === undefined
    ? target.output.gaps.map(({ reason, failsAt }) => `${reason} ${!failsAt}`)
    : target.files;
}
