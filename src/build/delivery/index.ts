import type { Build, Manifest } from '../../model/build.ts';
import { LIMITS } from '../../model/limits.ts';
import { InputError } from '../../model/tree.ts';
import { isList, isMap, type Value, valueAt } from '../../model/value.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { argoApplication, destinationOf } from '../argocd/application.ts';
import { generateApplications } from '../argocd/application-set.ts';
import { deployedPath } from '../discovery/scan.ts';
import type { Reach } from '../discovery/scan-index.ts';
import { fluxKustomization } from '../flux/kustomization.ts';
import { fluxRelease } from '../flux/release.ts';
import { renderK3sChart } from '../helm/index.ts';
import { groupOf } from '../kinds.ts';
import { MENTION } from '../mentions.ts';
import { withVendoredOperators } from '../operator/detect.ts';
import { NOTHING, traced, withInputs } from '../output.ts';
import type { Delivery } from './context.ts';
import { isReferredTo, type Lookup } from './lookup.ts';

/** A build with the builds that its Flux and Argo CD objects give rise to. */
export interface BuildTree {
  readonly build: Build;
  /** The files that it deploys, as opposed to those that it only consults. */
  readonly claims: ReadonlySet<string>;
  readonly children: readonly BuildTree[];
}

export function flatten(tree: BuildTree): BuildTree[] {
  return [tree, ...tree.children.flatMap(flatten)];
}

/** Objects that deploy each other can multiply, as when a chart renders new Applications of itself. */
const MAX_BUILDS_IN_TREE = 100_000;

function mayLeadOn(value: Value | undefined, test: (text: string) => boolean): boolean {
  if (isList(value)) return value.some((item) => mayLeadOn(item, test));
  if (isMap(value)) return Object.entries(value).some(([key, child]) => MENTION.test(key) || mayLeadOn(child, test));
  return typeof value === 'string' && test(value);
}

interface Declared {
  readonly declaration: Manifest;
  readonly declaredBy: string;
  readonly delivery: Delivery;
}

const GROUPS: ReadonlyMap<string, string> = new Map([
  ['Application', 'argoproj.io'],
  ['ApplicationSet', 'argoproj.io'],
  ['Kustomization', 'kustomize.toolkit.fluxcd.io'],
  ['HelmRelease', 'helm.toolkit.fluxcd.io'],
  ['HelmChart', 'helm.cattle.io'],
]);

const writtenAs = ({ node, kind, name }: Manifest): string => `${node.origin.source.file} ${kind}/${name}@`;

const labelOf = (declaration: Manifest): string => `${writtenAs(declaration)}${declaration.namespace ?? ''}`;

/** Follows the delivery objects of one root build, each once, as far as they lead. */
export class Expansion {
  /** By label, where the objects that were followed start in their file. */
  private readonly seen = new Map<string, readonly number[]>();

  constructor(
    private readonly workspace: Workspace,
    private readonly reach: Reach,
    private readonly lookup: Lookup,
  ) {}

  fromRoot(build: Build): BuildTree {
    const children = this.childrenOf([build]);
    const successor = children.find(({ claims }) => claims.has(build.file));
    if (!successor)
      return { build, claims: build.inputs, children: children.map((child) => this.grown(child, [build])) };
    // A bootstrap deploys its own file. What it makes of that file, with its patches and variables, is what counts.
    this.seen.clear();
    return { build: { ...build, ...NOTHING }, claims: build.inputs, children: [this.grown(successor, [build])] };
  }

  private grown({ build, claims }: Omit<BuildTree, 'children'>, above: readonly Build[]): BuildTree {
    const route = [...above, build];
    if (route.length <= LIMITS.includeDepth) {
      return { build, claims, children: this.childrenOf(route).map((child) => this.grown(child, route)) };
    }
    const gap = { file: build.file, reason: `deployments are nested more than ${LIMITS.includeDepth} deep` };
    return { build: { ...build, gaps: [...build.gaps, gap] }, claims, children: [] };
  }

  private childrenOf(route: readonly Build[]): Omit<BuildTree, 'children'>[] {
    const { manifests, inputs } = route.at(-1) as Build;
    // An object that deploys itself may come out in another namespace.
    const isOnRoute = (manifest: Manifest): boolean =>
      route.some(({ declaredBy }) => declaredBy?.startsWith(writtenAs(manifest)));
    return manifests
      .filter((manifest) => GROUPS.get(manifest.kind) === groupOf(manifest) && !isOnRoute(manifest))
      .flatMap((manifest) => this.declared(manifest.inputs ? manifest : { ...manifest, inputs }))
      .map((declared) => this.build(declared, route));
  }

  private declared(declaration: Manifest): Declared[] {
    const label = labelOf(declaration);
    // Namesakes in one file overwrite each other, and either may be the one that deploys AWX.
    const { start } = declaration.node.origin;
    const namesakes = this.seen.get(label) ?? [];
    if (namesakes.includes(start)) return [];
    this.seen.set(label, [...namesakes, start]);
    const declaredBy = namesakes.length ? `${label}#${namesakes.length + 1}` : label;
    if (this.seen.size > MAX_BUILDS_IN_TREE) {
      throw new InputError(
        `${declaration.node.origin.source.file} is one of more than ${MAX_BUILDS_IN_TREE} deployments`,
      );
    }
    if (declaration.kind !== 'ApplicationSet') {
      const delivery = this.deliveryOf(declaration);
      return delivery ? [{ declaration, declaredBy, delivery }] : [];
    }
    const { applications, gaps } = generateApplications(this.workspace, declaration);
    const unread =
      gaps !== NOTHING && this.mayMatter(declaration)
        ? [{ declaration, declaredBy, delivery: { render: () => gaps } }]
        : [];
    return [...unread, ...applications.flatMap((application) => this.declared(application))];
  }

  private deliveryOf(declaration: Manifest): Delivery | undefined {
    const { workspace, reach } = this;
    if (declaration.kind === 'Kustomization') return fluxKustomization(workspace, reach, declaration);
    if (!this.mayMatter(declaration)) return undefined;
    if (declaration.kind === 'Application') return argoApplication(workspace, reach, declaration);
    if (declaration.kind === 'HelmRelease') return fluxRelease(workspace, declaration);
    return { render: () => traced(workspace, () => renderK3sChart(workspace, declaration)) };
  }

  private mayMatter({ node, name }: Manifest): boolean {
    const { files, directories, also } = this.reach;
    const leadsOn = (text: string): boolean => {
      const path = text.includes('\n') ? undefined : deployedPath(text);
      return MENTION.test(text) || (path !== undefined && (directories.has(path) || files.has(path)));
    };
    const spec = valueAt(node.value, ['spec']);
    const hasStoredValues = valueAt(spec, ['valuesFrom']) !== undefined;
    return also.has(node.origin.source.file) || MENTION.test(name) || hasStoredValues || mayLeadOn(spec, leadsOn);
  }

  private build(
    { declaration, declaredBy, delivery }: Declared,
    builds: readonly Build[],
  ): Omit<BuildTree, 'children'> {
    const { workspace } = this;
    const id = `${builds[0]?.id} > ${declaredBy}`;
    const named = this.lookup.namedBy(declaration, builds);
    const consulted = new Set(
      [declaration, ...named].flatMap((each) => [...(each.inputs ?? [each.node.origin.source.file])]),
    );
    const route = builds.map(({ file }) => file);
    const key = JSON.stringify([
      id,
      route,
      [...consulted],
      [...this.reach.home],
      delivery.listing,
      declaration.node.value,
    ]);
    return workspace.remember(`delivery:${key}`, () => {
      for (const file of consulted) workspace.has(file);
      const { value, inputs: claims } = workspace.track(() =>
        delivery.render((kind, name, namespace) => named.find((each) => isReferredTo(each, { kind, name, namespace }))),
      );
      const build: Build = {
        ...withVendoredOperators(withInputs(value, consulted)),
        id,
        file: declaration.node.origin.source.file,
        tool:
          declaration.kind === 'HelmChart' ? 'helm' : declaration.kind.startsWith('Application') ? 'argocd' : 'flux',
        route,
        declaredBy,
        destination: declaration.kind === 'Application' ? destinationOf(declaration) : route[0],
        inputs: new Set([...consulted, ...claims]),
      };
      return { build, claims };
    }).value;
  }
}
