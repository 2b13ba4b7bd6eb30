import type { Pin } from '../../model/build.ts';
import type { MapNode, Node } from '../../model/node.ts';
import type { Ref } from '../../model/ref.ts';
import { below, nodeOf, textIn, valueIn } from '../../model/ref.ts';
import type { Path } from '../../model/value.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Dialect } from '../../yaml/dialect.ts';
import { spellingOf } from '../../yaml/resolve.ts';
import { joinPath } from '../paths.ts';

/** A chart that the deployment tool downloads. It is never fetched here. */
export interface RemoteChart {
  readonly name: string;
  readonly version?: Pin;
  readonly repository?: Pin;
}

export interface LocalChart {
  readonly directory: string;
}

export function isChart(workspace: Workspace, directory: string): boolean {
  return workspace.has(joinPath(directory, 'Chart.yaml'));
}

/** One use of a chart, whichever tool asks for it. */
export interface HelmRelease {
  /** The line that names the chart. What the chart adds on its own is blamed on it. */
  readonly at: Ref;
  readonly name: string;
  readonly namespace: Node | undefined;
  /** What the user supplies, merged, without the chart's defaults. */
  readonly values: MapNode | undefined;
  /** More values may arrive from where the repository does not show, such as a command line or an encrypted Secret. */
  readonly partial: boolean;
  /** Nothing but a command line could add values, and few give a switch there and its settings in a file. */
  readonly byHand?: boolean;
  /** Plain Helm installs CRDs once and never upgrades them. */
  readonly upgradesCrds: boolean;
  /** How the chart's output is read. Default: `kubectl`. */
  readonly dialect?: Dialect;
}

/** A number is taken as it is spelled, so that `2.10` stays `2.10`. */
export function pinIn(ref: Ref, ...steps: Path): Pin | undefined {
  const at = below(ref, ...steps);
  const text = typeof valueIn(at) === 'number' ? spellingOf(at) : textIn(at);
  return text ? { text, at } : undefined;
}

/** The first of the fields that names a namespace. */
export function namespaceIn(...fields: readonly Ref[]): Node | undefined {
  const field = fields.find((each) => textIn(each));
  return field && nodeOf(field);
}

/** The chart in a file such as `awx-operator-3.2.1.tgz`. */
export function archivedChart(fileName: string, at: Ref): RemoteChart | undefined {
  const [, name, text] = /^(.+?)-(v?\d+\.\d+\.\d+.*)\.tgz$/.exec(fileName) ?? [];
  return name && text ? { name, version: { text, at } } : undefined;
}
