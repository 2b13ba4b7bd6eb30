import { describeCluster, meantName } from '../cluster/describe.ts';
import type { Cluster } from '../model/cluster.ts';
import type { Installation } from '../model/installation.ts';
import type { Node } from '../model/node.ts';
import type { ClusterEntry, Policy } from '../model/policy.ts';
import type { Problem } from '../model/problem.ts';
import type { Ref } from '../model/ref.ts';
import { below } from '../model/ref.ts';
import { listAt, stringAt } from '../model/value.ts';
import { code } from '../model/wording.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { globMatcher } from './globs.ts';

/** A Route exists only on OpenShift, so asking for one says where the resource goes. */
function evidentPlatform({ resource }: Installation): string {
  const type = ['ingress_type', 'tower_ingress_type']
    .map((field) => stringAt(resource.node.value, ['spec', field]))
    .find(Boolean);
  return type?.toLowerCase() === 'route' ? 'openshift' : 'kubernetes';
}

function misspellings(name: string | undefined, at: Ref): Problem[] {
  const meant = name && meantName(name);
  if (!meant) return [];
  return [{ at, severity: 'warning', message: `No built-in rule knows ${code(name)}. Did you mean ${code(meant)}?` }];
}

export function loadClusters(
  workspace: Workspace,
  entries: readonly ClusterEntry[],
  root: Node | undefined,
): Pick<Policy, 'clusters' | 'clusterOf'> & { problems: Problem[] } {
  const described = entries.map((entry) => describeCluster(workspace, entry));
  const problems = described.flatMap(({ flaw }, index): Problem[] => {
    const entry = entries[index];
    if (!entry || !root) return [];
    const position = listAt(root.value, ['clusters']).findIndex((written) => Object.is(written, entry));
    const at = { root, path: ['clusters', position] };
    return [
      ...(flaw ? [{ at: below(at, 'facts'), message: `The facts file ${code(entry.facts)} ${flaw}.` }] : []),
      ...misspellings(entry.platform, below(at, 'platform')),
      ...(entry.addons ?? []).flatMap((addon, place) => misspellings(addon, below(at, 'addons', place))),
    ];
  });
  const matchers = entries.map(({ paths }) => paths && globMatcher(paths));
  const clusters = described.map(({ cluster }) => cluster);

  const clusterOf = (installation: Installation): Cluster => {
    // An overlay says more about the destination than the base that it shares with others.
    const files = [
      ...(installation.build.route ?? []),
      installation.build.file,
      installation.resource.node.origin.source.file,
    ];
    const candidates = files.map((file) => matchers.findIndex((matches) => matches?.(file)));
    const entry = [...candidates, matchers.indexOf(undefined)].find((index) => index >= 0);
    const known = entry === undefined ? undefined : clusters[entry];
    return { ...known, entry, platform: known?.platform ?? evidentPlatform(installation), addons: known?.addons ?? [] };
  };
  return { clusters, clusterOf, problems };
}
