import { groupOf, isClusterScoped, operatorFor } from '../build/kinds.ts';
import { NAME_HASH } from '../build/kustomize/name-hash.ts';
import { namesUsedBy } from '../build/neighbours.ts';
import { baseName, directoryOf } from '../build/paths.ts';
import type { Build, Manifest } from '../model/build.ts';
import { append } from '../model/groups.ts';
import { isApplicationResource, type KnownSecret } from '../model/installation.ts';
import { listAt, stringAt, valueAt } from '../model/value.ts';
import { Places } from './places.ts';
import { secretsFrom } from './secret-sources.ts';

/** An object that a resource may use, with the Secret that it stands for if it does. */
interface Neighbour {
  readonly manifest: Manifest;
  readonly build: Build;
  readonly secret?: KnownSecret;
}

const USABLE_KINDS = /^(?:ConfigMap|PersistentVolume(?:Claim)?|\w+Class|AWX|EDA|AWXBackup|EDABackup)$/;
/** The name under which objects that bear on every installation are kept, and the scope of those in no namespace. */
const ALL = '*';
/** The name under which a build's Secrets are kept together. */
const SECRETS = '#';
/** More namesakes than this belong to other clusters, and would make every change touch every installation. */
const MAX_EQUALLY_NEAR = 8;

/** Set apart, because a namespace is so often called the same as the objects in it. */
const namespaceName = (namespace: string | undefined): string => `namespace:${namespace}`;

interface Listing {
  readonly name: string;
  /** A namespace, `ALL`, or empty if the namespace is not stated. */
  readonly scope: string;
  readonly neighbour: Neighbour;
}

function listingsOf(manifest: Manifest, build: Build): Listing[] {
  const namespace = manifest.namespace ?? '';
  const secrets = secretsFrom(manifest);
  if (secrets.length) {
    return secrets.flatMap((secret) => {
      // A generated Secret is also found under its name without the hash, which is what a resource will name.
      const names = new Set([SECRETS, secret.name, secret.name.replace(NAME_HASH, '')]);
      const neighbour = { manifest, build, secret };
      return [...names].map((name) => ({ name, scope: namespace, neighbour }));
    });
  }
  const neighbour = { manifest, build };
  const ports = manifest.kind === 'Service' ? listAt(manifest.node.value, ['spec', 'ports']) : [];
  const affectsAll = groupOf(manifest).endsWith('kubevirt.io') || /^(?:Storage|Ingress)Class$/.test(manifest.kind);
  const volumeClass =
    manifest.kind === 'PersistentVolume' && stringAt(manifest.node.value, ['spec', 'storageClassName']);
  const clusterWide = [
    ...ports.flatMap((port) => valueAt(port, ['nodePort'])?.toString() ?? []),
    ...(affectsAll ? [ALL] : []),
    ...(manifest.kind === 'Namespace' ? [namespaceName(manifest.name)] : []),
    ...(volumeClass ? [volumeClass] : []),
  ];
  const scope = isClusterScoped(manifest) ? ALL : namespace;
  return [
    ...clusterWide.map((name) => ({ name, scope: ALL, neighbour })),
    ...(USABLE_KINDS.test(manifest.kind) ? [{ name: manifest.name, scope, neighbour }] : []),
  ];
}

/** The keys under which a resource finds a name, best first. */
function keysFor(name: string, { namespace }: Manifest): string[] {
  return namespace ? [`${name} ${namespace}`, `${name} ${ALL}`, `${name} `] : [name];
}

/** Nothing is concluded from a Secret that may be a sample, a leftover or another cluster's. Only its name is kept. */
function hedged(neighbour: Neighbour, equallyNear: number, resource: Manifest, build: Build): Neighbour {
  const { manifest, secret, build: home } = neighbour;
  if (!secret) return neighbour;
  const beside = directoryOf(home.file) === directoryOf(build.file);
  const sameNamespace = manifest.namespace !== undefined && manifest.namespace === resource.namespace;
  const unlisted = home.tool === 'plain';
  const sample = unlisted && /example|sample|template/i.test(baseName(home.file));
  if (equallyNear > 1 || sample || !(sameNamespace || beside)) {
    return { ...neighbour, secret: { ...secret, keys: new Map(), complete: false } };
  }
  return unlisted && build.tool !== 'plain' ? { ...neighbour, secret: { ...secret, complete: false } } : neighbour;
}

/** Finds the Secrets and other objects that each resource uses, in its own build or in another. */
export class Surroundings {
  private readonly own = new Map<Build, Map<string, Neighbour[]>>();
  /** From builds that have no instance of their own, and so exist for one elsewhere. */
  private readonly shared = new Places<Neighbour>();
  /** From every build, for backups, restores and mesh ingresses, which attach to an instance. */
  private readonly all = new Places<Neighbour>();
  private readonly names = new Set<string>();

  constructor(builds: readonly Build[]) {
    const attaching = builds.some(({ manifests }) =>
      manifests.some((each) => operatorFor(each) && !isApplicationResource(each)),
    );
    for (const build of builds) {
      const own = new Map<string, Neighbour[]>();
      this.own.set(build, own);
      const hasApplication = build.manifests.some(isApplicationResource);
      for (const { name, scope, neighbour } of build.manifests.flatMap((manifest) => listingsOf(manifest, build))) {
        this.names.add(name);
        for (const key of [name, `${name} ${scope}`]) {
          append(own, key, neighbour);
          if (name === SECRETS) continue;
          if (!hasApplication || scope === ALL) this.shared.add(key, build, neighbour);
          if (attaching) this.all.add(key, build, neighbour);
        }
      }
    }
  }

  usedBy(resource: Manifest, build: Build): Neighbour[] {
    const index = isApplicationResource(resource) ? this.shared : this.all;
    return [...namesUsedBy(resource), namespaceName(resource.namespace), ALL]
      .filter((name) => this.names.has(name))
      .flatMap((name) => {
        const own = this.inOwnBuild(name, resource, build);
        if (own.length) return own;
        const found =
          keysFor(name, resource)
            .map((key) => index.nearest(key, build))
            .find((each) => each.length) ?? [];
        return found.slice(0, MAX_EQUALLY_NEAR).map((neighbour) => hedged(neighbour, found.length, resource, build));
      });
  }

  /** The Secrets of a resource's own build, whether it uses them or not. */
  secretsBeside(resource: Manifest, build: Build): Neighbour[] {
    return this.inOwnBuild(SECRETS, resource, build);
  }

  private inOwnBuild(name: string, resource: Manifest, build: Build): Neighbour[] {
    return keysFor(name, resource).flatMap((key) => this.own.get(build)?.get(key) ?? []);
  }
}
