import { fieldsOf } from '../../../catalogue/index.ts';
import type { Entry, MapNode } from '../../../model/node.ts';
import type { RaisedProblem } from '../../../model/problem.ts';
import { didYouMean } from '../../../model/spelling.ts';
import type { Path } from '../../../model/value.ts';
import { code } from '../../../model/wording.ts';
import { type Chart, named } from './chart.ts';
import { moveFixes } from './move.ts';
import { CUSTOM_SECRETS } from './secrets.ts';
import { FEATURES, type Feature } from './versions.ts';

/** A value that the chart reads. Without `keys`, all that lies below it is read too. */
interface Shape {
  readonly feature?: Feature;
  readonly keys?: Readonly<Record<string, Shape>>;
}

const leaves = (...names: readonly string[]): Record<string, Shape> =>
  Object.fromEntries(names.map((name) => [name, {}]));
const VOLUME = ['enabled', 'size', 'storageClassName', 'accessModes', 'reclaimPolicy', 'hostPath'];
const POD = ['operator-controller', 'spec', 'template', 'spec'];
const POD_FIELDS = ['nodeSelector', 'tolerations', 'affinity', 'priorityClassName', 'imagePullSecrets'];

function chartShape(): Shape {
  const database = leaves('enabled', 'secretName', 'host', 'port', 'dbName', 'username', 'password', 'sslmode', 'type');
  const secrets = Object.entries(CUSTOM_SECRETS).map(([name, { inputs }]) => [
    name,
    { keys: leaves('enabled', 'secretName', ...inputs) },
  ]);
  return {
    keys: {
      AWX: {
        feature: 'resource',
        keys: {
          ...leaves('enabled', 'name', 'spec'),
          labels: { feature: 'resourceMetadata' },
          annotations: { feature: 'resourceMetadata' },
          postgres: { keys: { ...database, target_session_attrs: { feature: 'sessionAttributes' } } },
        },
      },
      extraDeploy: { feature: 'extraDeploy' },
      customSecrets: { feature: 'customSecrets', keys: { enabled: {}, ...Object.fromEntries(secrets) } },
      customVolumes: {
        feature: 'customVolumes',
        keys: {
          postgres: { keys: { ...leaves(...VOLUME), hostPath: { feature: 'postgresHostPath' } } },
          projects: { keys: leaves(...VOLUME) },
        },
      },
      'operator-controller': { feature: 'controller' },
      'operator-controller-containers': {
        feature: 'controllerContainers',
        keys: leaves('awx-manager', 'kube-rbac-proxy'),
      },
      rbac: { feature: 'rbac', keys: leaves('create') },
    },
  };
}

const keysOf = (shape: Shape | undefined): string[] => Object.keys(shape?.keys ?? {});

/** Where the chart reads a top-level value, or a field of the resource, of this name. */
export function homeOf(name: string, release: string): Path | undefined {
  if (keysOf(chartShape()).includes(name)) return [name];
  return [...(fieldsOf('AWX', release) ?? [])].includes(name) ? ['AWX', 'spec', name] : undefined;
}

/** Where the chart would read what stands at `path`, if that is evident. */
function intendedPath(chart: Chart, root: Shape, parent: Shape, path: Path): Path | undefined {
  const name = String(path.at(-1));
  // Dots separate keys in `--set`, but not in a file.
  const steps = name.split('.');
  if (steps.length > 1 && keysOf(parent).includes(steps[0] ?? '')) return [...path.slice(0, -1), ...steps];
  if (steps.length > 1 && keysOf(root).includes(steps[0] ?? '')) return steps;
  const respelled = didYouMean(name, keysOf(parent));
  if (respelled) return [...path.slice(0, -1), respelled];
  if (path.length === 3 && path[1] === 'postgres' && name === 'database') return ['AWX', 'postgres', 'dbName'];
  if (path.length > 2 || (path.length === 2 && path[0] !== 'AWX')) return undefined;
  if (keysOf(root.keys?.AWX).includes(name)) return ['AWX', name];
  if (path.length === 1 && chart.has('controller')) {
    if (name === 'controller') return ['operator-controller'];
    if (POD_FIELDS.includes(name)) return [...POD, name];
  }
  return homeOf(name, chart.version.carried);
}

/** Empty, or there to define YAML anchors. */
function isHarmless({ key, node }: Entry): boolean {
  const isEmpty =
    node.value === null || node.value === '' || (node.type !== 'scalar' && !Object.keys(node.value).length);
  return (
    isEmpty || (key.source === node.origin.source && /[:-] +&\w/.test(key.source.text.slice(key.end, node.origin.end)))
  );
}

function versionAdvice(chart: Chart, feature: Feature): string {
  const range: { since: string; before?: string } = FEATURES[feature];
  return range.before
    ? `Charts from ${range.before} on ignore it and use a fixed path. Remove it.`
    : `It was added in chart ${range.since}. Upgrade from ${chart.version.modelled}, or remove it.`;
}

function adviceFor(name: string, to: Path): string {
  return `The chart reads ${named(to)}${name.includes('.') ? ', written as keys within keys' : ''}.`;
}

/** The chart has no schema, so Helm says nothing of a value that is misplaced or misspelt. */
export function unreadValues(chart: Chart, readElsewhere: string): RaisedProblem[] {
  const { values } = chart.release;
  if (!values || chart.version.status === 'newer') return [];
  const root = chartShape();
  const templates = `${readElsewhere}\n${JSON.stringify(chart.value(['extraDeploy']) ?? '')}`;
  const wordsRead = new Set([
    'global',
    'sops',
    ...Array.from(templates.matchAll(/[."]([\w-]+)/g), (match) => match[1]),
  ]);
  const visit = (map: MapNode, shape: Shape, parent: Path): RaisedProblem[] =>
    [...map.entries].flatMap(([name, entry]) => {
      const path = [...parent, name];
      const known = keysOf(shape).includes(name) ? shape.keys?.[name] : undefined;
      if (known && (!known.feature || chart.has(known.feature))) {
        return known.keys && entry.node.type === 'map' ? visit(entry.node, known, path) : [];
      }
      if (wordsRead.has(name) || isHarmless(entry)) return [];
      const at = { root: values, path, key: true };
      const to = known ? undefined : intendedPath(chart, root, shape, path);
      const advice = known?.feature ? versionAdvice(chart, known.feature) : to ? adviceFor(name, to) : 'Remove it.';
      const message = `Nothing in the ${code('awx-operator')} chart reads ${named(path)}, so it has no effect. ${advice}`;
      return [{ rule: 'helm-unread-value', at, message, fixes: () => (to ? moveFixes(at, to) : []) }];
    });
  return visit(values, root, []);
}
