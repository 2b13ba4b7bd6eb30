import type { Build, Manifest } from '../../model/build.ts';
import { append } from '../../model/groups.ts';
import type { Installation } from '../../model/installation.ts';
import { memoized } from '../../model/memo.ts';
import type { Estate } from '../../model/rule.ts';

/** Groups an estate's items once, so that no rule walks the whole estate for each installation. */
export function indexBy<T>(
  entriesOf: (estate: Estate) => Iterable<readonly [string, T]>,
): (estate: Estate, key: string) => readonly T[] {
  const indexOf = memoized((estate: Estate) => {
    const index = new Map<string, T[]>();
    for (const [key, item] of entriesOf(estate)) append(index, key, item);
    return index;
  });
  return (estate, key) => indexOf(estate).get(key) ?? [];
}

/** Builds with the same answer are applied together, to one cluster. Other builds may be alternatives, or go elsewhere. */
function deploymentOf({ id, tool, route, file }: Build): string {
  // One Argo CD serves many clusters, while a Flux serves its own.
  return tool === 'argocd' ? id : (route?.[0] ?? file);
}

export const manifestsOfKind = indexBy<Manifest>(({ builds }) =>
  builds.flatMap(({ manifests }) => manifests.map((manifest) => [manifest.kind, manifest] as const)),
);

const manifestsByDeployment = indexBy<Manifest>(({ builds }) =>
  builds.flatMap((build) =>
    build.manifests.map((manifest) => [`${deploymentOf(build)} ${manifest.kind}`, manifest] as const),
  ),
);

/** The objects of a kind that are applied together with an installation. */
export function manifestsBeside(estate: Estate, { build }: Installation, kind: string): readonly Manifest[] {
  // Most repositories have no object of the kind at all.
  if (!manifestsOfKind(estate, kind).length) return [];
  return manifestsByDeployment(estate, `${deploymentOf(build)} ${kind}`);
}

const installationsByDeployment = indexBy<Installation>(({ installations }) =>
  installations.map((installation) => [deploymentOf(installation.build), installation]),
);

/** The other resources that are applied together with an installation. */
export function installationsBeside(estate: Estate, installation: Installation): Installation[] {
  return installationsByDeployment(estate, deploymentOf(installation.build)).filter(({ id }) => id !== installation.id);
}

const installationsByNamespace = indexBy<Installation>(({ installations }) =>
  installations.flatMap((installation) => {
    const { kind, namespace = '' } = installation.resource;
    return [[`${kind} ${namespace}`, installation] as const, [kind, installation] as const];
  }),
);

/** The resources of a kind, in any build, that may share an installation's namespace. */
export function installationsNear(estate: Estate, { resource }: Installation, kind: string): readonly Installation[] {
  if (!resource.namespace) return installationsByNamespace(estate, kind);
  return [resource.namespace, ''].flatMap((namespace) => installationsByNamespace(estate, `${kind} ${namespace}`));
}

export function inSameNamespace(a: Manifest, b: Manifest): boolean {
  return !a.namespace || !b.namespace || a.namespace === b.namespace;
}
