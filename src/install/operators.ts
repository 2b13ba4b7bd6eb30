import { managerOf } from '../build/operator/deployment.ts';
import type { Build, Manifest, Operator, OperatorInstall } from '../model/build.ts';
import { lazy } from '../model/lazy.ts';
import { memoized } from '../model/memo.ts';
import { isPlaceholder } from '../model/placeholder.ts';
import { itemsIn, textIn, valueIn } from '../model/ref.ts';
import { compareReleases } from '../model/releases.ts';
import { Environments } from './environments.ts';
import { Places } from './places.ts';
import { releaseOf } from './release.ts';

export interface OperatorLink {
  readonly install: OperatorInstall;
  readonly build: Build;
  /** False when this may well not be the operator that acts on the resource. */
  readonly sure: boolean;
}

const EVERY = '*';
const UNKNOWN = '?';

const known = (namespace: string | undefined): string => (namespace && !isPlaceholder(namespace) ? namespace : UNKNOWN);

/** The namespaces whose resources an operator acts on. */
function watched(install: OperatorInstall): string[] {
  if (install.via === 'olm' && /^(?:openshift-)?operators$/.test(install.namespace ?? '')) return [EVERY];
  const container = install.deployment && managerOf(install.deployment)?.container;
  const variable = container && itemsIn(container, 'env').find((each) => textIn(each, 'name') === 'WATCH_NAMESPACE');
  if (!variable || valueIn(variable, 'valueFrom')) return [known(install.namespace)];
  return (
    textIn(variable, 'value')
      ?.split(',')
      .map((each) => known(each.trim())) ?? [EVERY]
  );
}

const isCrdsAlone = (install: OperatorInstall): boolean => install.via === 'kustomize' && !install.deployment;

/** A build may take the CRDs from one base and the Deployment from another. */
function joined(installs: readonly OperatorInstall[]): readonly OperatorInstall[] {
  const part = installs.find(isCrdsAlone);
  if (!part) return installs;
  const rest = installs.filter((install) => !isCrdsAlone(install));
  return rest.length ? rest.map((install) => ({ ...install, crds: install.crds ?? part.crds })) : [part];
}

const environmentsOf = memoized((links: readonly OperatorLink[]) => new Environments(links));

function inEnvironmentOf(build: Build, links: readonly OperatorLink[]): readonly OperatorLink[] {
  return (links.length > 1 && environmentsOf(links).namedBy(build)) || links;
}

/** Among operators that are equally near, one that is pinned and then the newest. It is sure if they all agree. */
const choose = memoized((links: readonly OperatorLink[]): OperatorLink | undefined => {
  const all = links.map((link) => ({ link, release: releaseOf(link.install.operator, link.install, undefined) }));
  const pinned = all.filter(({ release }) => release.certainty !== 'assumed');
  const [best, ...rest] = (pinned.length ? pinned : all).sort((a, b) =>
    compareReleases(b.release.version, a.release.version),
  );
  return best && { ...best.link, sure: rest.every(({ release }) => release.version === best.release.version) };
});

/** The key of an operator's installs in whatever namespace. */
const ANY = '';

/** Finds the operator that will act on each resource. */
export class OperatorIndex {
  /** For each build, its first install under each key. */
  private readonly own = new Map<Build, Map<string, OperatorLink>>();

  private readonly listings: (readonly [string, OperatorLink])[] = [];
  /** Most resources have an operator in their own build, and never need this. */
  private readonly places = lazy(() => {
    const places = new Places<OperatorLink>();
    for (const [key, link] of this.listings) places.add(key, link.build, link);
    return places;
  });

  constructor(builds: readonly Build[]) {
    for (const build of builds) {
      const own = new Map<string, OperatorLink>();
      this.own.set(build, own);
      for (const operator of new Set(build.operators.map((install) => install.operator))) {
        for (const install of joined(build.operators.filter((each) => each.operator === operator))) {
          const link = { install, build, sure: true };
          for (const key of [ANY, ...watched(install)].map((scope) => `${operator} ${scope}`)) {
            if (!own.has(key)) own.set(key, link);
            this.listings.push([key, link]);
          }
        }
      }
    }
  }

  linkFor(operator: Operator, resource: Manifest, build: Build): OperatorLink | undefined {
    const own = (scope: string): OperatorLink | undefined => this.own.get(build)?.get(`${operator} ${scope}`);
    const far = (scope: string): OperatorLink | undefined =>
      choose(inEnvironmentOf(build, this.places().nearest(`${operator} ${scope}`, build)));
    const namespace = known(resource.namespace);
    if (namespace === UNKNOWN) return own(UNKNOWN) ?? own(ANY) ?? far(ANY);
    const link = own(namespace) ?? own(EVERY) ?? far(namespace) ?? own(ANY) ?? far(EVERY) ?? far(UNKNOWN);
    const elsewhere = link ? undefined : far(ANY);
    return link ?? (elsewhere && { ...elsewhere, sure: false });
  }
}
