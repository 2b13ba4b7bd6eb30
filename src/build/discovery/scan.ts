import type { Workspace } from '../../workspace/workspace.ts';
import { isKustomizationFile } from '../kustomize/kustomization.ts';
import { MENTION, RESOURCE_TEXT } from '../mentions.ts';
import { baseName, directoryOf, fromRoot, within } from '../paths.ts';
import { type NamedSource, sourcesIn } from './home.ts';

/** What a file's text suggests, found without parsing it. Each part may claim too much, never too little. */
export interface Scan {
  /** It may hold a resource or an operator, or deploy one. */
  readonly ours: boolean;
  /** The words AWX or EDA occur. */
  readonly mentions: boolean;
  /** It may hold Flux or Argo CD objects. */
  readonly delivers: boolean;
  /** It describes the cluster in a way that matters to every installation. */
  readonly affectsAll: boolean;
  /** The files and directories that it may list or deploy. */
  readonly leadsTo: readonly string[];
  /** The names and node ports of the objects in it that a resource or a delivery tool could use. */
  readonly defines: readonly string[];
  readonly sources: readonly NamedSource[];
}

const OURS = new RegExp(
  `${RESOURCE_TEXT.source}|(?:awx|eda)\\.ansible\\.com|(?:awx|eda|eda-server)-operator|\\bAWX"?:`,
);
const ANYTHING = /awx|eda|kubevirt|kind["']?:|Generator:|\0/i;
const DELIVERY_GROUP = /(?:(?:kustomize|helm)\.toolkit\.fluxcd|argoproj|helm\.cattle)\.io\//.source;
const DELIVERY = new RegExp(`apiVersion["']?: *["']?${DELIVERY_GROUP}`);
/** Delivery objects name Secrets and sources by kind too, without defining them. */
const OTHER_OBJECT = new RegExp(`apiVersion["']?: *["']?(?!${DELIVERY_GROUP})\\w`);
const DEPLOYED_PATHS = /\b(?:path|chart)["']?: *["']?([^\n"',}#]*[^\s"',}#])|(?<![\w$./-])[\w$./-]+\.ya?ml\b/g;
const CLUSTER_WIDE =
  /apiVersion["']?: *["']?(?:hco\.)?kubevirt\.io\/|is-default-class|ansible-automation-platform-operator|(?:aap|automationcontroller)\.ansible\.com/;
const USABLE =
  /kind["']?: *["']?(?:\w*Secret|Certificate|ConfigMap|PersistentVolumeClaim|\w+Class|\w+Repository|HelmChart|OnePasswordItem)\b|Generator:|nodePort:/;
const NAMES = /(?:\bname|secretName|nodePort)["']?: *["']?([a-z\d][\w.-]*)/g;
/** A quoted text, or a run of plain text up to YAML's punctuation. */
const SCALARS = /"([^"\n]*)"|'([^'\n]*)'|[^\s"'[\]{},:#=-](?:[^\n"'[\]{},:#=]*[^\s"'[\]{},:#=])?/g;

const UNRELATED: Scan = {
  ours: false,
  mentions: false,
  delivers: false,
  affectsAll: false,
  leadsTo: [],
  defines: [],
  sources: [],
};

const YAML_NAME = /\.ya?ml$/i;
const TEMPLATE_NAME = /\.(?:j2|jinja2?|tpl|tmpl|tftpl|gotmpl|template|erb|envsubst)$|\.ya?ml[._-]\w+$/i;
/** Files of these types are many and can be large, so they are read only where their path suggests it. */
const OTHER_NAME = /\.(?:json|jsonnet|libsonnet|cue|tf|nix|sh)$/;

export function mayHoldManifests(path: string): boolean {
  return YAML_NAME.test(path) || path.endsWith('.json');
}

export function isCandidate(path: string): boolean {
  if (path.includes('node_modules/')) return false;
  return (
    YAML_NAME.test(path) ||
    TEMPLATE_NAME.test(path) ||
    isKustomizationFile(path) ||
    (OTHER_NAME.test(path) && MENTION.test(path))
  );
}

/** One resource as JSON is far smaller. */
export const MAX_DOUBTFUL_BYTES = 64 * 1024;
/** Reading more would cost a review on GitHub too many requests. */
const MAX_DOUBTFUL_FILES = 1000;

/** Files that seldom hold a resource, but may: JSON anywhere, and a file with no extension that a kustomization lists. */
export function doubtfulAmong(
  { tree }: Workspace,
  others: readonly string[],
  isListed: (file: string) => boolean,
): string[] {
  const json = others.filter((path) => path.endsWith('.json') && !path.includes('node_modules/'));
  const bare = others.filter((path) => isListed(path) && !baseName(path).includes('.'));
  return [json, bare]
    .flatMap((paths) => (paths.length > MAX_DOUBTFUL_FILES ? [] : paths))
    .filter((path) => tree.bytesOf(path) <= MAX_DOUBTFUL_BYTES);
}

function listedIn(text: string, directory: string): string[] {
  const paths = new Set<string>();
  for (const match of text.matchAll(SCALARS)) {
    // A key is no path.
    if (text[match.index + match[0].length] === ':') continue;
    const path = within(directory, match[1] ?? match[2] ?? match[0]);
    if (path !== undefined) paths.add(path);
  }
  return [...paths];
}

/** The tree path that a delivery object may mean by a text. A lone slash is the path of an Ingress or a probe. */
export function deployedPath(written: string): string | undefined {
  return written.length > 1 || written === '.' ? fromRoot(written.replace(/^\$[\w-]+\//, '')) : undefined;
}

function deployedIn(text: string): string[] {
  const paths = Array.from(
    text.matchAll(DEPLOYED_PATHS),
    ([whole, value]) => deployedPath(value ?? whole) ?? [],
  ).flat();
  // A Flux Kustomization without a path deploys the root, and an ApplicationSet's paths are patterns.
  const isOpen =
    /kind: *["']?ApplicationSet/.test(text) ||
    (/kustomize\.toolkit/.test(text) && !/\bpath: *["']?[\w./]+[\w.]/.test(text));
  return [...new Set(isOpen ? [...paths, '.'] : paths)];
}

function scanText(file: string, stored: string): Scan {
  const lists = isKustomizationFile(file);
  if (!lists && !ANYTHING.test(stored)) return UNRELATED;
  // UTF-16 is not read, but it must be noticed.
  const text = stored.includes('\0') ? stored.replaceAll('\0', '') : stored;
  const delivers = DELIVERY.test(text);
  const mentions = MENTION.test(text);
  const defines = USABLE.test(text) && (lists || OTHER_OBJECT.test(text));
  return {
    ours: (mentions && delivers) || OURS.test(text),
    mentions,
    delivers,
    affectsAll: CLUSTER_WIDE.test(text),
    leadsTo: lists ? listedIn(text, directoryOf(file)) : delivers ? deployedIn(text) : [],
    defines: defines ? Array.from(text.matchAll(NAMES), ([, name = '']) => name) : [],
    sources: delivers || defines ? sourcesIn(text) : [],
  };
}

export function scan(workspace: Workspace, file: string): Scan {
  return workspace.remember(`scan:${file}`, () => scanText(file, workspace.source(file)?.text ?? '')).value;
}

const BULK_CHARACTERS = 100_000;

/** Another project's release, with its CRDs, as a tool generated it. Parsing one takes longer than a whole review. */
export function isForeignBulk(workspace: Workspace, file: string): boolean {
  const text = workspace.source(file)?.text ?? '';
  if (text.length < BULK_CHARACTERS || !text.includes('kind: CustomResourceDefinition\n')) return false;
  const { ours, delivers, affectsAll } = scan(workspace, file);
  // A "raw" chart's release holds such a bulk in its values, and leads nowhere.
  return !ours && !affectsAll && !(delivers && /^kind: (?:Kustomization|Application)/m.test(text));
}
