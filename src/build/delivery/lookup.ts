import type { Build, Manifest } from '../../model/build.ts';
import { groupBy } from '../../model/groups.ts';
import { memoized } from '../../model/memo.ts';
import { isList, isMap, type Value, valueAt } from '../../model/value.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { ScanIndex } from '../discovery/scan-index.ts';
import { finish, layerOf } from '../kustomize/index.ts';
import { isKustomizationFile } from '../kustomize/kustomization.ts';
import { NearestIndex } from '../nearest.ts';
import { readPlain } from '../plain/index.ts';

const REFERABLE = /^(?:ConfigMap|Secret|HelmChart|(?:Helm|Git|OCI)Repository)$/;

interface Reference {
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
}

/** Every `{kind, name}` within a spec, other than in Helm values. */
function referencesIn(value: Value | undefined, namespace: string | undefined): Reference[] {
  if (isList(value)) return value.flatMap((item) => referencesIn(item, namespace));
  if (!isMap(value)) return [];
  const { kind, name, namespace: own } = value;
  if (typeof kind === 'string' && typeof name === 'string' && REFERABLE.test(kind)) {
    return [{ kind, name, namespace: typeof own === 'string' ? own : namespace }];
  }
  return Object.entries(value).flatMap(([key, child]) => (key === 'values' ? [] : referencesIn(child, namespace)));
}

export function isReferredTo(manifest: Manifest, { kind, name, namespace }: Reference): boolean {
  return (
    manifest.kind === kind &&
    manifest.name === name &&
    (!namespace || !manifest.namespace || manifest.namespace === namespace)
  );
}

const manifestsByName = memoized(({ manifests }: Build) => groupBy(manifests, ({ name }) => name));

/** Finds the sources, ConfigMaps and Secrets that a Flux object names. */
export class Lookup {
  private readonly indexes = new Map<string, NearestIndex<Manifest>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly scanned: ScanIndex,
  ) {}

  /** `route` holds the builds that lead to the object, outermost first. They are searched before the whole tree. */
  namedBy(declaration: Manifest, route: readonly Build[]): Manifest[] {
    return referencesIn(valueAt(declaration.node.value, ['spec']), declaration.namespace).flatMap((reference) => {
      const found =
        route
          .flatMap((build) => manifestsByName(build).get(reference.name) ?? [])
          .findLast((each) => isReferredTo(each, reference)) ?? this.anywhere(reference, route[0]?.file ?? '.');
      if (!found) return [];
      return found.kind === 'HelmChart' && declaration.kind !== 'HelmChart'
        ? [found, ...this.namedBy(found, route)]
        : [found];
    });
  }

  private anywhere(reference: Reference, entry: string): Manifest | undefined {
    const key = `${reference.kind} ${reference.namespace} ${reference.name}`;
    let index = this.indexes.get(key);
    if (!index) {
      index = new NearestIndex();
      // Many files merely refer to the object, with its kind further in than a document's own.
      const declares = new RegExp(`Generator:|^(?: {0,2}| *\\{.*)["']?kind["']?: *["']?${reference.kind}\\b`, 'm');
      for (const file of this.scanned.defining(reference.name)) {
        const text = this.workspace.source(file)?.text ?? '';
        if (!declares.test(text) && /^["']?kind/m.test(text) && !/^kind: \w*List/m.test(text)) continue;
        for (const manifest of this.manifestsOf(file)) if (isReferredTo(manifest, reference)) index.add(file, manifest);
      }
      this.indexes.set(key, index);
    }
    const [first, second] = index.nearest(entry);
    // Settings of one name that are equally near belong to different clusters.
    return second && /^(?:ConfigMap|Secret)$/.test(reference.kind) ? undefined : first;
  }

  private manifestsOf(file: string): readonly Manifest[] {
    const { workspace } = this;
    return workspace.remember(`defined:${file}`, () =>
      isKustomizationFile(file)
        ? finish(layerOf(workspace, file)).manifests.filter(({ node }) => node.origin.source.file === file)
        : readPlain(workspace, file).manifests,
    ).value;
  }
}
