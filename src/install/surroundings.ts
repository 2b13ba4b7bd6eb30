import { groupOf, isClusterScoped, operatorFor } from '../build/kinds.ts';
import { append } from '../build/nearest.ts';
import { namesUsedBy } from '../build/neighbours.ts';
import { directoryOf } from '../build/paths.ts';
import type { Build, Manifest } from '../model/build.ts';
import type { KnownSecret } from '../model/installation.ts';
import { listAt, valueAt } from '../model/value.ts';
import { Places } from './places.ts';
import { secretsFrom } from './secret-sources.ts';

/** An object that a resource may use, with the Secret that it stands for if it does. */
export interface Neighbour {
  readonly manifest: Manifest;
  readonly build: Build;
  readonly secret?: KnownSecret;
}

const USABLE_KINDS = /^(?:ConfigMap|PersistentVolume(?:Claim)?|\w+Class|AWX|EDA|AWXBackup|EDABackup)$/;
/** The name under which objects that bear on every installation are kept. */
const ALL = '*';

function entriesOf(manifest: Manifest, build: Build): [string, Neighbour][] {
  const secrets = secretsFrom(manifest);
  if (secrets.length) {
    // A generated Secret is also found under its name without the hash, which is what a resource will name.
    return secrets.flatMap((secret) =>
      [...new Set([secret.name, secret.name.replace(/-[2456789bcdfghkmt]{10}$/, '')])].map(
        (name): [string, Neighbour] => [name, { manifest, build, secret }],
      ),
    );
  }
  const ports = manifest.kind === 'Service' ? listAt(manifest.node.value, ['spec', 'ports']) : [];
  const names = [
    ...ports.flatMap((port) => valueAt(port, ['nodePort'])?.toString() ?? []),
    ...(USABLE_KINDS.test(manifest.kind) ? [manifest.name] : []),
    ...(groupOf(manifest).endsWith('kubevirt.io') || /^(?:Storage|Ingress)Class$/.test(manifest.kind) ? [ALL] : []),
  ];
  return names.map((name) => [name, { manifest, build }]);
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
    const attaching = builds.some(({ manifests }) => manifests.some((each) => operatorFor(each) && !isInstance(each)));
    for (const build of builds) {
      const own = new Map<string, Neighbour[]>();
      this.own.set(build, own);
      const hasInstance = build.manifests.some(isInstance);
      for (const [name, neighbour] of build.manifests.flatMap((manifest) => entriesOf(manifest, build))) {
        append(own, name, neighbour);
        const indexes = [...(hasInstance ? [] : [this.shared]), ...(attaching ? [this.all] : [])];
        const namespace =
          neighbour.secret || !(isClusterScoped(neighbour.manifest) || name === ALL || /^\d+$/.test(name))
            ? (neighbour.manifest.namespace ?? '')
            : ALL;
        for (const index of indexes) {
          this.names.add(name);
          index.add(`${name} ${namespace}`, build, neighbour);
          index.add(name, build, neighbour);
        }
      }
    }
  }

  usedBy(resource: Manifest, build: Build): Neighbour[] {
    const index = isInstance(resource) ? this.shared : this.all;
    const used: Neighbour[] = [];
    for (const name of [...namesUsedBy(resource), ALL]) {
      const own = this.own
        .get(build)
        ?.get(name)
        ?.filter(({ manifest, secret }) => !secret || sharesNamespace(manifest, resource));
      if (own?.length) used.push(...own);
      else if (this.names.has(name)) {
        const keys = resource.namespace ? [`${name} ${resource.namespace}`, `${name} ${ALL}`, `${name} `] : [name];
        const found = keys.map((key) => index.nearest(key, build)).find((each) => each.length) ?? [];
        used.push(
          ...found.slice(0, MAX_EQUALLY_NEAR).map((neighbour) => hedged(neighbour, found.length, resource, build)),
        );
      }
    }
    return used;
  }

  /** The Secrets of a resource's own build, whether it uses them or not. */
  secretsBeside(resource: Manifest, build: Build): KnownSecret[] {
    return build.manifests.filter((manifest) => sharesNamespace(manifest, resource)).flatMap(secretsFrom);
  }
}

/** More namesakes than this belong to other clusters, and would make every change touch every installation. */
const MAX_EQUALLY_NEAR = 8;

const isInstance = (manifest: Manifest): boolean => manifest.kind === 'AWX' || manifest.kind === 'EDA';

const sharesNamespace = (a: Manifest, b: Manifest): boolean =>
  !a.namespace || !b.namespace || a.namespace === b.namespace;

/** Nothing is concluded from a Secret that may be a sample, a leftover or another cluster's. Only its name is kept. */
function hedged(neighbour: Neighbour, equallyNear: number, resource: Manifest, build: Build): Neighbour {
  const { manifest, secret, build: home } = neighbour;
  if (!secret) return neighbour;
  const beside = directoryOf(home.file) === directoryOf(build.file);
  const sameNamespace = manifest.namespace !== undefined && manifest.namespace === resource.namespace;
  const sample = /example|sample|template/i.test(home.file.slice(directoryOf(home.file).length));
  const unlisted = home.tool === 'plain' && build.tool === 'kustomize';
  if (equallyNear > 1 || sample || !(sameNamespace || beside))
    return { ...neighbour, secret: { ...secret, keys: new Map(), complete: false } };
  return unlisted ? { ...neighbour, secret: { ...secret, complete: false } } : neighbour;
}
