import { manifestOf } from '../../model/build.ts';
import { LIMITS } from '../../model/limits.ts';
import type { MapNode, Node } from '../../model/node.ts';
import type { Ref } from '../../model/ref.ts';
import { below, fileOf, itemsIn, nodeOf, rootOf, textIn } from '../../model/ref.ts';
import { code } from '../../model/wording.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { parseEmbedded } from '../../yaml/parse.ts';
import { isForeignBulk, scan } from '../discovery/scan.ts';
import { renderHelmCharts } from '../helm/index.ts';
import { operatorFor } from '../kinds.ts';
import { isObject, objectsIn } from '../manifests.ts';
import { isRemote, type OperatorLocation, operatorLocation, remoteInstall } from '../operator/remote.ts';
import { NOTHING, traced } from '../output.ts';
import { directoryOf, within } from '../paths.ts';
import { syntaxFaults } from '../syntax.ts';
import { readConfiguration } from './field-specs.ts';
import { runGenerator } from './generators.ts';
import { checkFields, isComponent, isEmpty, kustomizationIn } from './kustomization.ts';
import { Layer, shapedBy } from './layer.ts';
import { defineVariable } from './references.ts';
import { uniqueKey } from './select.ts';
import { runTransformer, transform } from './transform.ts';

/** The kustomization files that are being built, outermost first. */
type Stack = readonly string[];

/** Adds the objects of a file. */
function gatherFile(layer: Layer, file: string): void {
  const documents = isForeignBulk(layer.workspace, file) ? undefined : layer.documents(file);
  if (!documents) layer.mayHold('anything');
  for (const node of objectsIn(documents ?? [])) {
    const manifest = isObject(node) ? manifestOf(node) : undefined;
    if (manifest) layer.resources.push({ ...manifest, earlier: [], trail: [file] });
    // A resource of ours gets a better explanation, with a fix, when it is admitted.
    if (!manifest || !(manifest.name || operatorFor(manifest))) {
      layer.fail(rootOf(node), `a document has no ${manifest ? '`metadata.name`' : '`kind`'}`);
    }
  }
}

function gatherOperator(layer: Layer, location: OperatorLocation, at: Ref): void {
  layer.mayHold('operator');
  if (location.path.endsWith('.tgz'))
    layer.fail(at, 'a Helm chart archive is listed as a resource, which kustomize cannot read');
  const install = remoteInstall(location, at);
  const deployment = install?.deployment;
  if (install && deployment) {
    // The base has already moved and renamed it once, and patches may use the names from before.
    const earlier = ['system', deployment.namespace].map((namespace) => ({
      kind: 'Deployment',
      name: 'controller-manager',
      namespace,
    }));
    layer.resources.push({ ...deployment, earlier, trail: [], install });
  } else if (install) layer.operators.push(install);
  else if (!/^config\/(?:rbac|prometheus)\b|\.tgz$/.test(location.path)) {
    layer.mayHold('anything');
    layer.skip(at, `${code(textIn(at))} is in another repository, which is not fetched`);
  }
}

/** The kustomization or file that an entry leads to. Whatever else it is has been dealt with. */
function follow(layer: Layer, directory: string, at: Ref, stack: Stack): { file: string; nested: boolean } | undefined {
  const written = textIn(at);
  if (!written) {
    if (nodeOf(at)?.value !== null) layer.fail(at, 'an entry that should be a path is not a string');
    return undefined;
  }
  const remote = isRemote(written);
  const location = remote ? operatorLocation(written) : undefined;
  if (location) {
    gatherOperator(layer, location, at);
    return undefined;
  }
  const path = remote ? undefined : within(directory, written);
  if (path !== undefined && layer.workspace.has(path)) return { file: path, nested: false };
  const file = path === undefined ? undefined : kustomizationIn(layer.workspace, path);
  if (file && !stack.includes(file) && stack.length < LIMITS.includeDepth) return { file, nested: true };
  layer.mayHold('anything');
  if (remote) layer.skip(at, `${code(written)} is in another repository, which is not fetched`);
  else if (file && stack.includes(file)) layer.fail(at, `${code(written)} includes this kustomization again`);
  else if (file) layer.fail(at, `bases are nested more than ${LIMITS.includeDepth} deep`);
  else if (path !== undefined && layer.workspace.filesUnder(path).length) {
    layer.fail(at, `the directory ${code(path)} has no kustomization file`);
  } else layer.missing(at, written, path);
  return undefined;
}

/** Adds the entries of `resources`, and refuses objects that are there already. */
function gatherResources(layer: Layer, directory: string, entries: readonly Ref[], stack: Stack): void {
  const seen = new Set(layer.resources.map(uniqueKey));
  for (const at of entries) {
    const count = layer.resources.length;
    const target = follow(layer, directory, at, stack);
    if (target?.nested) {
      if (isComponent(layer.workspace, target.file)) layer.fail(at, 'a Component belongs under `components`');
      layer.absorb(buildBase(layer.workspace, target.file, stack), target.file);
    } else if (target) {
      layer.load(directory, target.file, at);
      gatherFile(layer, target.file);
    }
    for (const resource of layer.resources.splice(count)) {
      const key = uniqueKey(resource);
      if (!seen.has(key)) layer.resources.push(resource);
      else layer.fail(at, `${code(`${resource.kind} ${resource.name}`)} is in the build twice`);
      seen.add(key);
    }
  }
}

function gatherComponents(layer: Layer, directory: string, entries: readonly Ref[], stack: Stack): void {
  for (const at of entries) {
    const target = follow(layer, directory, at, stack);
    if (target?.nested && isComponent(layer.workspace, target.file) !== false)
      applyKustomization(layer, target.file, stack);
    else if (target) layer.fail(at, 'a component must be a directory whose kustomization has `kind: Component`');
  }
}

/** The objects that an entry of `transformers` or `generators` configures. */
function pluginsAt(layer: Layer, directory: string, at: Ref, stack: Stack): readonly Node[] {
  const node = nodeOf(at);
  if (node?.type === 'scalar' && String(node.value).includes('\n')) return parseEmbedded(node, 'kustomize').documents;
  const configs = new Layer(layer.workspace);
  gatherResources(configs, directory, [at], stack);
  layer.report(configs);
  return configs.resources.map((resource) => resource.node);
}

function runPluginGenerator(layer: Layer, directory: string, root: Ref): void {
  const kind = textIn(root, 'kind');
  // KSOPS emits the files that it decrypts, whose names and keys can be read as they are.
  const encrypted = kind === 'ksops' ? itemsIn(root, 'files') : [];
  for (const at of encrypted) {
    const source = layer.source(directory, at);
    if (source) gatherFile(layer, source.file);
  }
  if (encrypted.length) return;
  layer.mayHold('anything');
  layer.skip(root, `the generator ${code(kind)} is not run, so its objects are not seen`);
}

function generate(layer: Layer, directory: string, root: Ref, stack: Stack): void {
  const options = below(root, 'generatorOptions');
  for (const entry of itemsIn(root, 'configMapGenerator')) runGenerator(layer, directory, entry, 'ConfigMap', options);
  for (const entry of itemsIn(root, 'secretGenerator')) runGenerator(layer, directory, entry, 'Secret', options);
  const kustomization = nodeOf(root);
  if (itemsIn(root, 'helmCharts').length && kustomization?.type === 'map') {
    layer.add(traced(layer.workspace, () => renderHelmCharts(layer.workspace, kustomization, directory)));
    layer.mayHold('anything');
  }
  for (const at of itemsIn(root, 'helmChartInflationGenerator')) {
    layer.mayHold('anything');
    layer.skip(at, '`helmChartInflationGenerator` is not modelled; `helmCharts` is');
  }
  for (const at of itemsIn(root, 'generators')) {
    for (const node of pluginsAt(layer, directory, at, stack)) runPluginGenerator(layer, directory, rootOf(node));
  }
}

/** A kustomization with a slip in it still means to use its files. Its patches must not pass for resources. */
function claimIntended(workspace: Workspace, file: string, stack: Stack): void {
  for (const path of scan(workspace, file).leadsTo) {
    const base = workspace.has(path) ? undefined : kustomizationIn(workspace, path);
    if (base && !stack.includes(base) && stack.length < LIMITS.includeDepth) buildBase(workspace, base, stack);
  }
}

/** Runs one kustomization on a layer, which is empty unless the kustomization is a component. */
export function applyKustomization(
  layer: Layer,
  file: string,
  outer: Stack,
  amend?: (document: MapNode) => MapNode,
): void {
  layer.enter(file);
  const parsed = layer.workspace.yaml(file, 'kustomize');
  // Unlike the files that it lists, a kustomization may repeat a key.
  const faults = parsed ? syntaxFaults(parsed, 'kubectl') : NOTHING;
  layer.report(faults);
  if (parsed?.error && faults.problems.length) claimIntended(layer.workspace, file, [...outer, file]);
  const [document] = parsed?.documents ?? [];
  if (document?.type !== 'map') {
    layer.mayHold('anything');
    return;
  }
  checkFields(layer, rootOf(document));
  // An empty one that nothing includes has been parked on purpose.
  if (outer.length && isEmpty(document)) layer.fail(rootOf(document), 'an included kustomization is empty');
  applyDocument(layer, amend?.(document) ?? document, directoryOf(file), [...outer, file]);
}

export function applyDocument(layer: Layer, document: MapNode, directory: string, stack: Stack): void {
  const root = rootOf(document);
  gatherResources(layer, directory, [...itemsIn(root, 'resources'), ...itemsIn(root, 'bases')], stack);
  for (const at of itemsIn(root, 'configurations')) {
    const source = layer.source(directory, at);
    const [configuration] = (source && layer.documents(source.file)) ?? [];
    if (configuration) layer.fieldSpecs.push(...readConfiguration(rootOf(configuration)));
  }
  if (textIn(root, 'openapi', 'path') || itemsIn(root, 'crds').length) {
    layer.skip(
      root,
      'custom schemas (`openapi`, `crds`) are not read, so lists in custom resources are replaced whole',
    );
  }
  generate(layer, directory, root, stack);
  gatherComponents(layer, directory, itemsIn(root, 'components'), stack);
  transform(layer, directory, root);
  for (const at of itemsIn(root, 'transformers')) {
    for (const node of pluginsAt(layer, directory, at, stack)) runTransformer(layer, directory, rootOf(node));
  }
  for (const definition of itemsIn(root, 'vars')) defineVariable(layer, definition);
  const trail = [fileOf(root), ...layer.fieldSpecs.flatMap((spec) => spec.file ?? [])];
  layer.resources = layer.resources.map((resource) => shapedBy(resource, trail));
}

/** Builds a kustomization as far as a base is built, once for all the overlays that share it. Do not change the result. */
export function buildBase(workspace: Workspace, file: string, outer: Stack = []): Layer {
  return workspace.remember(`kustomize-base:${file}`, () => {
    const layer = new Layer(workspace);
    applyKustomization(layer, file, outer);
    return layer;
  }).value;
}
