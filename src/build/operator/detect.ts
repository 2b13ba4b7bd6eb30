import { splitImage } from '../../kubernetes/image.ts';
import type { Manifest, OperatorInstall, Pin } from '../../model/build.ts';
import type { Node } from '../../model/node.ts';
import type { Ref } from '../../model/ref.ts';
import { below, fileOf, nodeOf, rootOf, specOf, textIn } from '../../model/ref.ts';
import { newestNumbered } from '../../model/releases.ts';
import { groupOf } from '../kinds.ts';
import type { Output } from '../output.ts';
import { defaultTag, managerOf } from './deployment.ts';

/** For an image that an `images` entry rewrote: the entry's tag, or else the image that the tag was kept from. */
export const tagSources = new WeakMap<Node, Ref | Node>();

function imageOf(deployment: Manifest | undefined): Ref | undefined {
  const container = deployment && managerOf(deployment)?.container;
  return container && below(container, 'image');
}

/** Where the operator's tag was chosen. Undefined if it is still the tag of `original`. */
function imagePin(deployment: Manifest, original?: Manifest): Pin | undefined {
  const image = imageOf(deployment);
  if (!image) return undefined;
  let source: Ref | Node | undefined = nodeOf(image);
  while (source && 'type' in source && tagSources.has(source)) source = tagSources.get(source);
  const originalImage = imageOf(original);
  if (!source || source === (originalImage && nodeOf(originalImage))) return undefined;
  const { tag, digest } = splitImage(textIn(image) ?? '');
  const at = 'type' in source ? (source === nodeOf(image) ? image : rootOf(source)) : source;
  return { text: tag ?? digest ?? 'latest', at };
}

/** The same install, after the repository has moved or patched its Deployment. */
export function withDeployment(install: OperatorInstall, deployment: Manifest): OperatorInstall {
  const image = imagePin(deployment, install.deployment) ?? install.image;
  return { ...install, deployment, namespace: deployment.namespace ?? install.namespace, ...(image && { image }) };
}

function subscribed(manifest: Manifest): OperatorInstall[] {
  const spec = specOf(manifest);
  const name = textIn(spec, 'name') ?? '';
  const install = { via: 'olm', at: below(spec, 'name'), namespace: manifest.namespace } as const;
  if (name === 'ansible-automation-platform-operator') return [{ ...install, operator: 'eda', commercial: true }];
  const operator = name === 'awx-operator' ? 'awx' : /^eda-(?:server-)?operator$/.test(name) && 'eda';
  if (!operator) return [];
  // With automatic approval, OLM moves on from the starting version at once.
  const held = textIn(spec, 'installPlanApproval') === 'Manual';
  const start = held && /\.v(\d.*)$/.exec(textIn(spec, 'startingCSV') ?? '')?.[1];
  const pin = start ? { text: start, at: below(spec, 'startingCSV') } : undefined;
  return [{ ...install, operator, ...(pin && { crds: pin, image: pin }) }];
}

function installsIn(manifest: Manifest): OperatorInstall[] {
  if (manifest.kind === 'Subscription' && groupOf(manifest) === 'operators.coreos.com') return subscribed(manifest);
  if (/^(?:aap|automationcontroller)\.ansible\.com$/.test(groupOf(manifest))) {
    const at = below(rootOf(manifest.node), 'kind');
    return [{ operator: 'eda', via: 'olm', at, namespace: manifest.namespace, commercial: true }];
  }
  const manager = managerOf(manifest);
  if (!manager) return [];
  const { operator, container } = manager;
  const image = imagePin(manifest);
  if (!image) return [];
  const at = below(container, 'image');
  // In a copy of the operator's source the tag is a stand-in, which `make deploy` overwrites.
  const isStandIn =
    image.text === defaultTag(operator, newestNumbered(operator)) &&
    fileOf(image.at).endsWith('config/manager/kustomization.yaml');
  return [
    {
      operator,
      via: 'manifest',
      at,
      namespace: manifest.namespace,
      deployment: manifest,
      ...(!isStandIn && { image }),
    },
  ];
}

/** Adds the operators that stand among the manifests: vendored Deployments and OLM Subscriptions. */
export function withVendoredOperators<T extends Output>(output: T): T {
  const known = new Set(output.operators.map(({ deployment }) => deployment?.node));
  const found = output.manifests.flatMap((manifest) => (known.has(manifest.node) ? [] : installsIn(manifest)));
  return found.length ? { ...output, operators: [...output.operators, ...found] } : output;
}
