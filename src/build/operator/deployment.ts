import { CONTAINERS } from '../../kubernetes/pod/location.ts';
import type { Manifest, Operator } from '../../model/build.ts';
import { memoized } from '../../model/memo.ts';
import { generatedNode, type MapNode, type Origin } from '../../model/node.ts';
import { OLD_SIDECAR, operatorImage, PROJECTS } from '../../model/projects.ts';
import type { Ref } from '../../model/ref.ts';
import { compareReleases } from '../../model/releases.ts';
import type { Value, ValueMap } from '../../model/value.ts';
import { listAt, stringAt } from '../../model/value.ts';

/** From which release the sidecar has which tag, if there is a sidecar. */
const PROXY_TAGS: Readonly<Record<Operator, readonly (readonly [string, string | undefined])[]>> = {
  awx: [
    ['0.14.0', 'v0.8.0'],
    ['0.27.0', 'v0.11.0'],
    ['0.29.0', 'v0.13.0'],
    ['2.3.0', 'v0.14.1'],
    ['2.7.2', 'v0.15.0'],
  ],
  eda: [
    ['0.0.1', 'v0.13.0'],
    ['0.0.8', 'v0.15.0'],
    ['main', undefined],
  ],
};

/** The tag that `config/manager` names, whatever commit it is taken from. */
export function defaultTag(operator: Operator, release: string): string {
  if (operator === 'eda') return '0.0.1';
  return compareReleases(release, '0.15.0') < 0 ? release : 'latest';
}

function deployment(name: string, namespace: string, labels: ValueMap, containers: ValueMap[]): ValueMap {
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace, labels },
    spec: { replicas: 1, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } },
  };
}

/**
 * The parts of the operator's own Deployment that repositories change. `default` has the sidecar and the prefixed
 * name, `manager` is the bare base below it, and `single-file` is the cluster-wide manifest of AWX before 0.14.0.
 */
export function operatorDeployment(
  operator: Operator,
  release: string,
  shape: 'default' | 'manager' | 'single-file',
  origin: Origin,
): MapNode {
  const project = PROJECTS[operator];
  const image = `${operatorImage(operator)}:${defaultTag(operator, release)}`;
  const labels = { 'control-plane': 'controller-manager' };
  const manager = {
    name: release === '0.14.0' ? 'manager' : `${operator}-manager`,
    image,
    env: [{ name: 'WATCH_NAMESPACE', valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } }],
  };
  const proxyTag = PROXY_TAGS[operator].findLast(([since]) => compareReleases(release, since) >= 0)?.[1];
  const proxy = proxyTag ? [{ name: 'kube-rbac-proxy', image: `${OLD_SIDECAR}:${proxyTag}` }] : [];
  const namespace = operator === 'awx' || release === 'main' ? operator : `${project}-system`;
  const value = {
    default: deployment(`${project}-controller-manager`, namespace, labels, [...proxy, manager]),
    manager: deployment('controller-manager', 'system', labels, [manager]),
    'single-file': deployment(project, 'default', { name: project }, [
      { name: project, image, env: [{ name: 'WATCH_NAMESPACE', value: '' }] },
    ]),
  }[shape];
  return generatedNode(value, origin) as MapNode;
}

const OPERATOR_IMAGE = /(?:^|[/_-])(?:(awx)|eda-server)-operator(?:[:@]|$)/;

/** Overlays mostly share one list of containers. */
const managerIn = memoized((containers: readonly Value[]): { operator: Operator; index: number } | null => {
  for (const [index, container] of containers.entries()) {
    const match =
      OPERATOR_IMAGE.exec(stringAt(container, ['image']) ?? '') ??
      /^(?:(awx)|eda)-manager$/.exec(stringAt(container, ['name']) ?? '');
    if (match) return { operator: match[1] ? 'awx' : 'eda', index };
  }
  return null;
});

/** The container of a Deployment that runs one of the operators, known by its image or else by its name. */
export function managerOf({ kind, node }: Manifest): { operator: Operator; container: Ref } | undefined {
  const manager = kind === 'Deployment' && managerIn(listAt(node.value, CONTAINERS));
  return manager
    ? { operator: manager.operator, container: { root: node, path: [...CONTAINERS, manager.index] } }
    : undefined;
}
