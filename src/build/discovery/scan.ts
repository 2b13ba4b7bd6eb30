import type { Workspace } from '../../workspace/workspace.ts';
import { isKustomizationFile } from '../kustomize/kustomization.ts';
import { directoryOf, fromRoot, within } from '../paths.ts';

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
}

export const RESOURCE_TEXT = /\bkind["']?\s*[:=]\s*["']?(?:AWX|EDA)(?:Backup|Restore|MeshIngress)?\b/;
export const MENTION = /awx|(?:\b|_)eda(?:\b|_)/i;

const OURS = new RegExp(
  `${RESOURCE_TEXT.source}|(?:awx|eda)\\.ansible\\.com|(?:awx|eda|eda-server)-operator|\\bAWX"?:`,
);
const ANYTHING = /awx|eda|kubevirt|kind["']?:|Generator:|\0/i;
const DELIVERY = /toolkit\.fluxcd\.io|argoproj\.io|helm\.cattle\.io/;
const CLUSTER_WIDE =
  /kubevirt\.io|kubevirt\/|kubevirt-hyperconverged|is-default-class|ansible-automation-platform-operator|(?:aap|automationcontroller)\.ansible\.com/;
const USABLE =
  /kind["']?: *["']?(?:\w*Secret|Certificate|ConfigMap|PersistentVolumeClaim|\w+Class|\w+Repository|HelmChart|OnePasswordItem)\b|Generator:|nodePort:/;
const NAMES = /(?:\bname|secretName|nodePort)["']?: *["']?([a-z\d][\w.-]*)/g;
/** A quoted text, or a run of plain text up to YAML's punctuation. */
const SCALARS = /"([^"\n]*)"|'([^'\n]*)'|[^\s"'[\]{},:#=-](?:[^\n"'[\]{},:#=]*[^\s"'[\]{},:#=])?/g;

const UNRELATED: Scan = { ours: false, mentions: false, delivers: false, affectsAll: false, leadsTo: [], defines: [] };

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

function pathsIn(text: string, resolve: (written: string) => string | undefined): string[] {
  const paths = new Set<string>();
  for (const match of text.matchAll(SCALARS)) {
    const written = match[1] ?? match[2] ?? match[0];
    // A key is no path.
    const path = text[match.index + match[0].length] === ':' ? undefined : resolve(written);
    if (path !== undefined) paths.add(path);
  }
  return [...paths];
}

function scanText(file: string, stored: string): Scan {
  const lists = isKustomizationFile(file);
  if (!lists && !ANYTHING.test(stored)) return UNRELATED;
  // UTF-16 is not read, but it must be noticed.
  const text = stored.includes('\0') ? stored.replaceAll('\0', '') : stored;
  const delivers = DELIVERY.test(text);
  const mentions = MENTION.test(text);
  const directory = directoryOf(file);
  const listed = lists ? pathsIn(text, (written) => within(directory, written)) : [];
  const deployed = delivers ? pathsIn(text, (written) => fromRoot(written.replace(/^\$[\w-]+\//, ''))) : [];
  // A Flux Kustomization without a path deploys the root, and an ApplicationSet's paths are patterns.
  const open = delivers && /kind: *["']?ApplicationSet/.test(text);
  const pathless = delivers && /kustomize\.toolkit/.test(text) && !/\bpath: *["']?[\w./]/.test(text);
  return {
    ours: OURS.test(text) || (delivers && mentions),
    mentions,
    delivers,
    affectsAll: CLUSTER_WIDE.test(text),
    leadsTo: [...listed, ...deployed, ...(open || pathless ? ['.'] : [])],
    defines: USABLE.test(text) ? Array.from(text.matchAll(NAMES), ([, name = '']) => name) : [],
  };
}

export function scan(workspace: Workspace, file: string): Scan {
  return workspace.remember(`scan:${file}`, () => scanText(file, workspace.source(file)?.text ?? '')).value;
}
