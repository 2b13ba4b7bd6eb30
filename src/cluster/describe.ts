import { posix } from 'node:path';
import type { Cluster } from '../model/cluster.ts';
import type { ClusterEntry } from '../model/policy.ts';
import { didYouMean } from '../model/spelling.ts';
import type { Value } from '../model/value.ts';
import { parseJson } from '../model/value.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { kubectlFacts } from './kubectl.ts';
import { kubeinitFacts } from './kubeinit.ts';

/** Other names under which people know a platform or an add-on. */
const SYNONYMS: ReadonlyMap<string, string> = new Map([
  ...['okd', 'ocp', 'rosa', 'aro', 'crc', 'microshift'].map((name): [string, string] => [name, 'openshift']),
  ...['cnv', 'openshift-virtualization', 'harvester'].map((name): [string, string] => [name, 'kubevirt']),
  ['k8s', 'kubernetes'],
  ['k3d', 'k3s'],
  ['ingress', 'ingress-nginx'],
  ['nginx-ingress', 'ingress-nginx'],
]);

/** The names that built-in rules act on. */
const TELLING_NAMES = ['openshift', 'minikube', 'kubevirt', 'ingress-nginx'];

/** The name that a platform or an add-on evidently misspells. Any other name is allowed, for a team's own policies. */
export function meantName(name: string): string | undefined {
  return TELLING_NAMES.includes(canonical(name)) ? undefined : didYouMean(name, TELLING_NAMES);
}

const canonical = (name: string): string => SYNONYMS.get(name.toLowerCase()) ?? name.toLowerCase();

/** A parser's own error could quote the file, which may hold keys, so none is passed on. */
function parseFacts(workspace: Workspace, file: string): Value | undefined {
  return file.endsWith('.json')
    ? parseJson(workspace.source(file)?.text ?? '')
    : workspace.yaml(file, 'kubectl')?.documents[0]?.value;
}

/** What a facts file shows, or a clause that says why it cannot be used. */
function readFacts(workspace: Workspace, written: string): Partial<Cluster> | string {
  const file = posix.join('.', written);
  if (!workspace.has(file)) return 'is not in the repository. The path starts at its root';
  const document = parseFacts(workspace, file);
  if (document === undefined) return `is not valid ${file.endsWith('.json') ? 'JSON' : 'YAML'}`;
  const expected =
    "kubeinit's Ansible facts nor the output of `kubectl get nodes,storageclass,ingressclass,apiservice -o json`";
  return kubeinitFacts(document) ?? kubectlFacts(document) ?? `holds neither ${expected}`;
}

/** Joins what an entry of the configuration declares with its facts. What it declares wins. */
export function describeCluster(
  workspace: Workspace,
  entry: ClusterEntry,
): { cluster: Partial<Cluster>; flaw?: string } {
  const read = entry.facts ? readFacts(workspace, entry.facts) : {};
  const facts = typeof read === 'string' ? {} : read;
  const cluster = {
    ...facts,
    platform: entry.platform ? canonical(entry.platform) : facts.platform,
    platformVersion: entry.platformVersion?.replace(/^v/, '') ?? facts.platformVersion,
    kubernetes: entry.kubernetes?.replace(/^v/, '') ?? facts.kubernetes,
    addons: [...new Set([...(entry.addons ?? []).map(canonical), ...(facts.addons ?? [])])],
    autoscales: entry.autoscales ?? facts.autoscales,
    network: entry.network ? { cidr: entry.network, reserved: facts.network?.reserved ?? [] } : facts.network,
  };
  return { cluster, flaw: typeof read === 'string' ? read : undefined };
}
