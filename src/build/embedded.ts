import type { Build, Manifest } from '../model/build.ts';
import { isList, isMap, type Value } from '../model/value.ts';
import { code } from '../model/wording.ts';
import { operatorFor } from './kinds.ts';

/** Kinds that are built, or that hold a resource only to describe or patch it. */
const UNDERSTOOD =
  /^(?:CustomResourceDefinition|ClusterServiceVersion|Kustomization|Component|HelmChart|Application(?:Set)?|ConfigMap|Secret)$/;

export function holdsResource(value: Value | undefined): boolean {
  if (isList(value)) return value.some(holdsResource);
  if (!isMap(value)) return false;
  const { apiVersion, kind, spec, AWX } = value;
  if (isMap(AWX) && AWX.enabled) return true;
  if (typeof apiVersion === 'string' && typeof kind === 'string' && spec && operatorFor({ apiVersion, kind }))
    return true;
  return Object.values(value).some(holdsResource);
}

function wrapsResource(manifest: Manifest): boolean {
  const isBuilt = UNDERSTOOD.test(manifest.kind) || manifest.apiVersion.startsWith('helm.toolkit.fluxcd.io/');
  return !isBuilt && !operatorFor(manifest) && holdsResource(manifest.node.value);
}

/** Lists the objects that carry a resource, or the chart's values, for a tool that is not modelled. */
export function withWrappedResources(build: Build, ours: ReadonlySet<string>): Build {
  const gaps = build.manifests.flatMap((manifest) => {
    const { file } = manifest.node.origin.source;
    if (!ours.has(file) || !wrapsResource(manifest)) return [];
    return [
      { file, reason: `it holds a resource within ${code(`${manifest.kind} ${manifest.name}`)}, which is not read` },
    ];
  });
  return gaps.length ? { ...build, gaps: [...build.gaps, ...gaps] } : build;
}

/** A loose ConfigMap of values has been checked after all, if a release takes its values from there. */
export function withoutReadValues(builds: readonly Build[]): Build[] {
  const isRead = ({ tool, gaps, manifests, file }: Build): boolean =>
    tool === 'plain' &&
    gaps.length > 0 &&
    manifests.some(({ kind }) => kind === 'ConfigMap' || kind === 'Secret') &&
    builds.some((other) => other.tool !== 'plain' && other.inputs.has(file));
  return builds.map((build) => (isRead(build) ? { ...build, gaps: [] } : build));
}
