import { itemsIn, textIn, valueIn } from '../build/nodes.ts';
import { managerOf } from '../build/operator/deployment.ts';
import type { Build, Manifest, Operator, OperatorInstall } from '../model/build.ts';
import { isPlaceholder } from '../model/placeholder.ts';
import { compareReleases } from '../model/releases.ts';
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

/** A build may take the CRDs from one base and the Deployment from another. */
function installsOf({ operators }: Build): readonly OperatorInstall[] {
  if (operators.length < 2) return operators;
  const isPart = (install: OperatorInstall): boolean => install.via === 'kustomize' && !install.deployment;
  return operators.flatMap((install) => {
    const others = operators.filter(({ operator }) => operator === install.operator);
    if (isPart(install)) return install === (others.find((other) => !isPart(other)) ?? others[0]) ? [install] : [];
    const crds = install.crds ?? others.find(isPart)?.crds;
    return [crds ? { ...install, crds } : install];
  });
}

/** Finds the operator that will act on each resource. */
export class OperatorIndex {
  private readonly own = new Map<Build, OperatorLink[]>();
  private readonly places = new Places<OperatorLink>();
  private readonly choices = new WeakMap<readonly OperatorLink[], OperatorLink>();
  private indexed = false;

  constructor(builds: readonly Build[]) {
    for (const build of builds) {
      if (build.operators.length)
        this.own.set(
          build,
          installsOf(build).map((install) => ({ install, build, sure: true })),
        );
    }
  }

  linkFor(operator: Operator, resource: Manifest, build: Build): OperatorLink | undefined {
    const namespace = known(resource.namespace);
    const own = this.own.get(build)?.filter(({ install }) => install.operator === operator) ?? [];
    const serves = ({ install }: OperatorLink): boolean =>
      install.namespace === resource.namespace || watched(install).some((each) => each === namespace || each === EVERY);
    const beside = own.find(serves);
    if (beside) return beside;
    const far = (key: string): OperatorLink | undefined =>
      this.choose(this.index().nearest(`${operator} ${key}`, build));
    const link =
      (namespace === UNKNOWN ? undefined : far(namespace)) ??
      own[0] ??
      (namespace === UNKNOWN ? far('') : (far(EVERY) ?? far(UNKNOWN)));
    const elsewhere = link ? undefined : far('');
    return link ?? (elsewhere && { ...elsewhere, sure: false });
  }

  private index(): Places<OperatorLink> {
    for (const link of this.indexed ? [] : [...this.own.values()].flat()) {
      for (const key of ['', ...watched(link.install)])
        this.places.add(`${link.install.operator} ${key}`, link.build, link);
    }
    this.indexed = true;
    return this.places;
  }

  /** Among operators that are equally near, one that is pinned and then the newest. It is sure if they all agree. */
  private choose(links: readonly OperatorLink[]): OperatorLink | undefined {
    if (links.length < 2) return links[0];
    const cached = this.choices.get(links);
    if (cached) return cached;
    const all = links.map((link) => ({ link, release: releaseOf(link.install.operator, link.install, undefined) }));
    const pinned = all.filter(({ release }) => release.certainty !== 'assumed');
    const [best, ...rest] = (pinned.length ? pinned : all).sort((a, b) =>
      compareReleases(b.release.version, a.release.version),
    );
    const choice = best && {
      ...best.link,
      sure: rest.every(({ release }) => release.version === best.release.version),
    };
    if (choice) this.choices.set(links, choice);
    return choice;
  }
}
