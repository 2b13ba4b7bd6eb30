import type { Fix } from '../../../model/fix.ts';
import { fix, setTo } from '../../../model/fix.ts';
import {
  type Entry,
  generatedNode,
  listNode,
  type MapNode,
  mapNode,
  type Node,
  nodeAt,
  type Origin,
  scalarNode,
} from '../../../model/node.ts';
import { isPlaceholder, UNKNOWN } from '../../../model/placeholder.ts';
import type { Problem, RaisedProblem } from '../../../model/problem.ts';
import type { Ref } from '../../../model/ref.ts';
import { inRange } from '../../../model/releases.ts';
import {
  formatPath,
  isTruthy,
  type Path,
  type Scalar,
  type Value,
  type ValueMap,
  valueAt,
} from '../../../model/value.ts';
import { code } from '../../../model/wording.ts';
import { parseYaml } from '../../../yaml/parse.ts';
import { originOf, spellingOf } from '../../../yaml/resolve.ts';
import type { HelmRelease } from '../release.ts';
import { overDefaults, printed } from '../values.ts';
import { type ChartVersion, FEATURES, type Feature } from './versions.ts';

export const DEFAULT_VALUES: ValueMap = {
  AWX: {
    enabled: false,
    name: 'awx',
    spec: { admin_user: 'admin' },
    postgres: {
      enabled: false,
      host: 'Unset',
      port: 5678,
      dbName: 'Unset',
      username: 'admin',
      password: 'Unset',
      sslmode: 'prefer',
      type: 'unmanaged',
    },
  },
  rbac: { create: true },
};

/** An object in the making: constants of the chart, mixed with nodes from the values. */
export type Draft = Scalar | Node | undefined | readonly Draft[] | { readonly [key: string]: Draft };

const isNode = (draft: object): draft is Node => 'origin' in draft;

/** The constants are blamed on `origin`. */
export function drafted(draft: Draft, origin: Origin): Node {
  if (typeof draft !== 'object' || draft === null) return scalarNode(draft ?? null, origin);
  if (isNode(draft)) return draft;
  if (Array.isArray(draft))
    return listNode(
      draft.map((item) => drafted(item, origin)),
      origin,
    );
  const entries = new Map<string, Entry>();
  for (const [name, item] of Object.entries(draft)) {
    const node = item === undefined ? undefined : drafted(item, origin);
    if (node) entries.set(name, { key: node.origin, node });
  }
  return mapNode(entries, origin);
}

export const named = (path: Path): string => code(formatPath(path));

/** One release of the official chart: its values as the templates see them, and the problems met while reading them. */
export class Chart {
  readonly problems: RaisedProblem[] = [];
  readonly values: MapNode;

  constructor(
    readonly version: ChartVersion,
    readonly release: HelmRelease,
  ) {
    this.values = overDefaults(
      generatedNode(DEFAULT_VALUES, originOf({ ...release.at, key: true })) as MapNode,
      release.values,
    );
  }

  has(feature: Feature): boolean {
    return inRange(this.version.modelled, FEATURES[feature]);
  }

  node(path: Path): Node | undefined {
    return nodeAt(this.values, path);
  }

  value(path: Path): Value | undefined {
    return valueAt(this.values.value, path);
  }

  /** The value as the user gave it, without the defaults. */
  given(path: Path): Value | undefined {
    return valueAt(this.release.values?.value, path);
  }

  isOn(path: Path): boolean {
    return isTruthy(this.value(path));
  }

  /** The first of the paths that has a value, as with a chain of `default`. */
  firstOf(...paths: readonly Path[]): Path | undefined {
    return paths.find((path) => this.isOn(path));
  }

  /** Points into what the user wrote. */
  ref(path: Path): Ref {
    return this.release.values ? { root: this.release.values, path } : this.release.at;
  }

  /** Where to blame what the chart adds. It is a key, which no fix can take for a value to replace. */
  origin(path: Path): Origin {
    return originOf({ ...this.ref(path), key: true });
  }

  /** The name of the resource with a suffix, blamed on the value that asks for the object. */
  derivedName(suffix: string, cause: Path): Node {
    return scalarNode(`${printed(this.value(['AWX', 'name']))}-${suffix}`, this.origin(cause));
  }

  report(rule: string, path: Path, message: string, details: Partial<Problem> = {}): void {
    const at = this.ref(path);
    const same = (other: RaisedProblem): boolean => other.rule === rule && other.message === message;
    if (!this.problems.some(same)) this.problems.push({ rule, at, message, ...details });
  }

  /** `cause` completes "The chart fails to render, because". */
  fail(path: Path, cause: string, fixes: readonly Fix[] = []): void {
    const certain = this.version.status === 'known' || this.version.status === 'floating';
    this.report('helm-render-fails', path, `Helm cannot render the chart, so nothing is deployed: ${cause}`, {
      fixes: () => fixes,
      ...(!certain && { severity: 'warning' }),
    });
  }

  /** A value without which the chart stops. It is unknown, and no fault, if more values arrive from elsewhere. */
  required(path: Path, cause: Path): Node {
    const node = this.node(path);
    if (node && node.value !== null && node.value !== '') return node;
    if (!this.release.partial) this.fail(node ? path : cause, `${named(cause)} needs ${named(path)}. Set it.`);
    return scalarNode(UNKNOWN, this.origin(cause));
  }

  /** A required value that the chart encodes, which works only on a string. */
  requiredText(path: Path, cause: Path): Node {
    const node = this.required(path, cause);
    if (typeof node.value === 'string') return node;
    const at = this.ref(path);
    const quote: Fix = fix('Quote the value', setTo(at, spellingOf(at) ?? ''));
    this.fail(path, `${named(path)} must be a string. Quote the value.`, node.type === 'scalar' ? [quote] : []);
    return this.quoted(node);
  }

  /** A value that the chart writes in quotes. */
  quoted(node: Node): Node {
    return scalarNode(printed(node.value), node.origin);
  }

  /** A value that the chart writes without quotes where a string is due, so that YAML reads it a second time. */
  pasted(path: Path): Node {
    const node = this.node(path) ?? scalarNode(null, this.origin(path));
    const text = printed(node.value);
    if (isPlaceholder(text)) return node;
    const read = readPasted(text, this.release);
    if (typeof read === 'string' && (read === text.trim() || /^(["']).*\1$/s.test(text))) {
      return scalarNode(read, node.origin);
    }
    if (text !== '') this.reportPasted(path, read);
    return scalarNode(typeof read === 'string' ? read : text, node.origin);
  }

  private reportPasted(path: Path, read: Value | undefined): void {
    const cutShort = typeof read === 'string' || read === null;
    const outcome =
      read === undefined
        ? 'it is not valid YAML, and Helm stops'
        : cutShort
          ? 'YAML drops all or part of it, so the wrong value is deployed'
          : `it is read as a ${Array.isArray(read) ? 'list' : typeof read === 'object' ? 'map' : typeof read}, and the API server refuses the object`;
    const at = this.ref(path);
    const value = this.value(path);
    const text = typeof value === 'string' ? value : (spellingOf(at) ?? printed(value));
    this.report(
      'helm-unquoted-value',
      path,
      `The chart pastes ${named(path)} into its template without quotes. There ${outcome}. ` +
        `Use a value that YAML reads as plain text, or put a second pair of quotes inside the first: ${code(`'"…"'`)}.`,
      {
        ...(cutShort && { severity: 'warning' }),
        fixes: () => [fix('Quote the value twice', setTo(at, JSON.stringify(text)))],
      },
    );
  }
}

/** Undefined if the text breaks the template. */
function readPasted(text: string, release: HelmRelease): Value | undefined {
  if (/^[a-z][\w./-]{5,}$/i.test(text)) return text;
  const source = { file: '', text: `object:\n  value: ${text}\n  next: line\n` };
  return valueAt(parseYaml(source, release.dialect ?? 'kubectl').documents[0]?.value, ['object', 'value']);
}
