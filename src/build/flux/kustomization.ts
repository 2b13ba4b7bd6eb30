import type { Manifest } from '../../model/build.ts';
import type { Ref } from '../../model/ref.ts';
import { below, nodeOf, specOf, textIn } from '../../model/ref.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type Delivery, inAnotherRepository, listingOf, targetOf } from '../delivery/context.ts';
import { isElsewhere } from '../discovery/home.ts';
import type { Reach } from '../discovery/scan-index.ts';
import { isIgnored } from '../ignored.ts';
import { type Amendments, buildAmended, buildGenerated } from '../kustomize/amend.ts';
import { kustomizationIn } from '../kustomize/kustomization.ts';
import { OUTSIDE_RULE } from '../kustomize/layer.ts';
import { operatorRepository } from '../operator/remote.ts';
import { NOTHING, type Output } from '../output.ts';
import { directoriesAbove, relativeTo } from '../paths.ts';
import type { FindManifest } from './references.ts';
import { referencedSpec } from './references.ts';
import { substituteVariables } from './substitution.ts';

/** The fields that Flux passes to kustomize under the same names. */
export function kustomizeFields(spec: Ref): Amendments {
  const fields = 'patches patchesStrategicMerge patchesJson6902 images components namePrefix nameSuffix'.split(' ');
  return Object.fromEntries(fields.map((field) => [field, nodeOf(spec, field)]));
}

/** What Flux leaves out of a repository unless told otherwise. */
const NEVER_FETCHED = /(?:^|\/)(?:\.github\/|\.circleci\/|\.(?:sops|flux|goreleaser|gitlab-ci|drone|travis)\.ya?ml$)/;

/** Where there is no kustomization, Flux lists every YAML file, and each directory that does have one. */
function resourcesBelow(workspace: Workspace, directory: string, files: readonly string[]): string[] {
  const resources = new Set<string>();
  for (const file of files) {
    const above = directoriesAbove(file);
    const nested = above.slice(0, above.indexOf(directory)).findLast((each) => kustomizationIn(workspace, each));
    if (!nested && !/\.ya?ml$/.test(file)) continue;
    if (!NEVER_FETCHED.test(file) && !isIgnored(workspace, file, '.sourceignore'))
      resources.add(relativeTo(directory, nested ?? file));
  }
  return [...resources];
}

function fromOperatorRepository(source: Ref, spec: Ref): Output | undefined {
  const revision = ['commit', 'name', 'semver', 'tag', 'branch']
    .map((key) => below(source, 'ref', key))
    .find((at) => textIn(at));
  return operatorRepository(below(source, 'url'), below(spec, 'path'), revision);
}

/** A Flux Kustomization. Undefined if it deploys nothing that could matter. */
export function fluxKustomization(workspace: Workspace, reach: Reach, kustomization: Manifest): Delivery | undefined {
  const spec = specOf(kustomization);
  const target = targetOf(workspace, reach, kustomization, spec);
  const isUnrelated = target.directory === undefined && target.output === NOTHING;
  // The operators' own repositories keep their manifests under `config`.
  if (isUnrelated && !/^[./]*config\//.test(textIn(spec, 'path') ?? '')) return undefined;
  const { origin } = kustomization.node;
  const amendments = {
    ...kustomizeFields(spec),
    namespace: nodeOf(spec, 'targetNamespace'),
    commonAnnotations: nodeOf(spec, 'commonMetadata', 'annotations'),
  };

  const build = (find: FindManifest): Output => {
    const reference = below(spec, 'sourceRef');
    const isGit = textIn(reference, 'kind') === 'GitRepository';
    const source = isGit ? referencedSpec(reference, kustomization.namespace, find) : undefined;
    const given = source && fromOperatorRepository(source, spec);
    if (given)
      return buildGenerated(workspace, { directory: '.', origin, given }, { ...amendments, components: undefined });
    const place = isElsewhere(source && textIn(source, 'url'), reach.home) ? inAnotherRepository(target) : target;
    if (place.directory === undefined) return place.output;
    const { directory, files } = place;
    const file = kustomizationIn(workspace, directory);
    return file
      ? buildAmended(workspace, file, amendments)
      : buildGenerated(
          workspace,
          { directory, origin, resources: resourcesBelow(workspace, directory, files) },
          amendments,
        );
  };
  return {
    listing: listingOf(target),
    render: (find) => {
      const output = substituteVariables(build(find), kustomization, find);
      // Flux lets a kustomization read any file of the repository.
      return { ...output, problems: output.problems.filter(({ rule }) => rule !== OUTSIDE_RULE) };
    },
  };
}
