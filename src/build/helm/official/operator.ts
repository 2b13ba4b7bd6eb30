import { splitImage } from '../../../kubernetes/image.ts';
import { CONTAINERS } from '../../../kubernetes/pod/location.ts';
import { manifestOf, type OperatorInstall, type Pin } from '../../../model/build.ts';
import { setTo } from '../../../model/fix.ts';
import { listNode, type MapNode, type Node, nodeAt, scalarNode } from '../../../model/node.ts';
import { NEW_SIDECAR, operatorImage } from '../../../model/projects.ts';
import { isMap, listAt, type Path, stringAt } from '../../../model/value.ts';
import { code } from '../../../model/wording.ts';
import { originOf } from '../../../yaml/resolve.ts';
import { withField } from '../../nodes.ts';
import { operatorDeployment } from '../../operator/deployment.ts';
import type { RemoteChart } from '../release.ts';
import { mergeValues } from '../values.ts';
import { type Chart, named } from './chart.ts';

const MANAGER = 'awx-manager';
const PROXY = 'kube-rbac-proxy';

function containersOf(deployment: Node): readonly Node[] {
  const list = nodeAt(deployment, CONTAINERS);
  return list?.type === 'list' ? list.items : [];
}

function withContainers(deployment: MapNode, change: (container: MapNode, name: string) => Node | undefined): MapNode {
  const items = containersOf(deployment).map(
    (each) => (each.type === 'map' && change(each, stringAt(each.value, ['name']) ?? '')) || each,
  );
  return withField(
    deployment,
    CONTAINERS,
    listNode(items, nodeAt(deployment, CONTAINERS)?.origin ?? deployment.origin),
  );
}

function packagedDeployment(chart: Chart, version: Pin): MapNode {
  const origin = originOf({ ...version.at, key: true });
  const images: Record<string, string | undefined> = {
    [MANAGER]: `${operatorImage('awx')}:${chart.version.operator}`,
    [PROXY]: chart.has('movedProxy') ? `${NEW_SIDECAR}:v0.15.0` : undefined,
  };
  const base = operatorDeployment('awx', chart.version.carried, 'default', origin);
  return withContainers(withField(base, ['metadata', 'namespace'], chart.release.namespace), (container, name) => {
    const image = images[name];
    return image === undefined ? container : withField(container, ['image'], scalarNode(image, origin));
  });
}

/** Helm replaces lists whole, which drops what the packaged ones held. */
function checkLists(chart: Chart, deployment: MapNode): void {
  const replaced: Path = ['operator-controller', ...CONTAINERS];
  const containers = containersOf(deployment).map(({ value }) => value);
  if (chart.given(replaced) !== undefined && !containers.every((each) => stringAt(each, ['image']))) {
    chart.report(
      'helm-list-replaced',
      replaced,
      "This list replaces both of the operator's containers, and leaves one with no `image`, so the API server " +
        `refuses the Deployment. To change a container, use ${code(`operator-controller-containers.${MANAGER}`)} (chart 3.1.0 or later).`,
    );
    return;
  }
  const env = ['operator-controller-containers', MANAGER, 'env'];
  const path = chart.has('controllerContainers') && chart.given(env) !== undefined ? env : replaced;
  const manager = containers.find((each) => stringAt(each, ['name']) === MANAGER);
  const variables = listAt(manager, ['env']);
  if (chart.given(path) === undefined || variables.some((each) => isMap(each) && each.name === 'WATCH_NAMESPACE'))
    return;
  const value = { name: 'WATCH_NAMESPACE', valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } };
  const changes = [setTo(chart.ref([...env, variables.length]), value)];
  chart.report(
    'helm-list-replaced',
    path,
    `${named(path)} replaces the packaged list, which drops \`WATCH_NAMESPACE\`. The operator then watches every ` +
      "namespace, which the chart's Role does not allow, and it deploys nothing. Add the variable back.",
    { severity: 'warning', fixes: () => (path === env ? [{ title: 'Add WATCH_NAMESPACE', changes }] : []) },
  );
}

function deploymentOf(chart: Chart, version: Pin): MapNode {
  const packaged = packagedDeployment(chart, version);
  if (!chart.has('controller')) return packaged;
  const overlaid = mergeValues(packaged, chart.node(['operator-controller'])) ?? packaged;
  const deployment = chart.has('controllerContainers')
    ? withContainers(overlaid, (container, name) =>
        mergeValues(container, chart.node(['operator-controller-containers', name])),
      )
    : overlaid;
  checkLists(chart, deployment);
  return deployment;
}

export function operatorOf(chart: Chart, { version: pinned, repository }: RemoteChart): OperatorInstall {
  const { at, namespace, upgradesCrds } = chart.release;
  const version = pinned ?? { text: 'latest', at };
  const root = deploymentOf(chart, version);
  const index = containersOf(root).findIndex(({ value }) => stringAt(value, ['name']) === MANAGER);
  const path = [...CONTAINERS, index, 'image'];
  const tag = splitImage(stringAt(root.value, path) ?? '').tag ?? 'latest';
  return {
    operator: 'awx',
    via: 'helm',
    at,
    namespace: stringAt(namespace?.value, []),
    crds: { text: chart.version.operator, at: version.at },
    image: { text: tag, at: tag === chart.version.operator ? version.at : { root, path } },
    deployment: manifestOf(root),
    chart: { version, repository, upgradesCrds },
  };
}
