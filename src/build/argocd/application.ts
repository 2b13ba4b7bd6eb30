import { splitImage } from '../../kubernetes/image.ts';
import type { Manifest } from '../../model/build.ts';
import { generatedNode, listNode, type Node } from '../../model/node.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import type { Ref } from '../../model/ref.ts';
import { below, itemsIn, nodeOf, rootOf, specOf, textIn, valueIn } from '../../model/ref.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type Delivery, inAnotherRepository, listingOf, type Target, targetOf } from '../delivery/context.ts';
import { isElsewhere } from '../discovery/home.ts';
import { mayHoldManifests } from '../discovery/scan.ts';
import type { Reach } from '../discovery/scan-index.ts';
import { renderArgoSource } from '../helm/index.ts';
import { type Amendments, buildAmended, buildGenerated } from '../kustomize/amend.ts';
import { kustomizationIn } from '../kustomize/kustomization.ts';
import { withDefaultNamespace } from '../manifests.ts';
import { withField } from '../nodes.ts';
import { operatorRepository } from '../operator/remote.ts';
import { combine, NOTHING, type Output, withInputs, withoutFailures } from '../output.ts';
import { joinPath, relativeTo } from '../paths.ts';
import { readPlain } from '../plain/index.ts';
import { syntaxFaults } from '../syntax.ts';
import { globMatcher } from './globs.ts';
import { overlaid } from './template.ts';

/** `name=newName:tag`, or `name:tag`, as an entry of kustomize's `images`. */
function imageEntry(node: Node): Node {
  const text = String(node.value);
  const equals = text.indexOf('=');
  const { name, tag, digest } = splitImage(text.slice(equals + 1));
  const old = equals < 0 ? name : splitImage(text.slice(0, equals)).name;
  return generatedNode({ name: old, newName: name === old ? undefined : name, newTag: tag, digest }, node.origin);
}

function kustomizeOptions(options: Ref): Amendments {
  const fields = 'namespace namePrefix nameSuffix commonLabels commonAnnotations replicas patches components'.split(
    ' ',
  );
  const images = nodeOf(options, 'images');
  return {
    ...Object.fromEntries(fields.map((field) => [field, nodeOf(options, field)])),
    images: images?.type === 'list' ? listNode(images.items.map(imageEntry), images.origin) : undefined,
  };
}

function readDirectory(workspace: Workspace, directory: string, files: readonly string[], options: Ref): Output {
  const [include, exclude] = ['include', 'exclude'].map((field) => {
    const pattern = textIn(options, field);
    return pattern === undefined ? undefined : globMatcher(pattern, true);
  });
  const chosen = files.filter((file) => {
    const inner = relativeTo(directory, file);
    const isWithin = valueIn(options, 'recurse') === true || !inner.includes('/');
    return mayHoldManifests(file) && isWithin && (include?.(inner) ?? true) && !exclude?.(inner);
  });
  const skips = (file: string): boolean =>
    workspace.source(file)?.text.includes('+argocd:skip-file-rendering') === true;
  return combine(chosen.map((file) => (skips(file) ? NOTHING : readPlain(workspace, file))));
}

function renderSource(workspace: Workspace, application: Manifest, source: Ref, target: Target): Output {
  const chart = workspace.track(() => renderArgoSource(workspace, application, source));
  if (chart.value) return withInputs(chart.value, chart.inputs);
  const options = kustomizeOptions(below(source, 'kustomize'));
  const given = operatorRepository(below(source, 'repoURL'), below(source, 'path'), below(source, 'targetRevision'));
  if (given) {
    return buildGenerated(
      workspace,
      { directory: '.', origin: application.node.origin, given },
      { ...options, components: undefined },
    );
  }
  if (target.directory === undefined) return target.output;
  // Directory options make it a plain directory, whatever it holds.
  const isPlain = ['recurse', 'include', 'exclude'].some((field) => valueIn(source, 'directory', field));
  const file = isPlain ? undefined : kustomizationIn(workspace, target.directory);
  return file
    ? buildAmended(workspace, file, options)
    : readDirectory(workspace, target.directory, target.files, below(source, 'directory'));
}

/** Tools such as Argo CD Image Updater override a source's options in files within the directory that it deploys. */
function renderOverridden(workspace: Workspace, application: Manifest, source: Ref, target: Target): Output {
  const { directory } = target;
  const names = ['.argocd-source.yaml', `.argocd-source-${application.name}.yaml`];
  const { value: files, inputs } = workspace.track(() =>
    directory === undefined ? [] : names.flatMap((name) => workspace.yaml(joinPath(directory, name), 'kubectl') ?? []),
  );
  const overrides = files.flatMap(({ documents }) => documents.slice(0, 1));
  const node = overrides.length
    ? withField(application.node, source.path, overrides.reduce(overlaid, nodeOf(source) as Node))
    : application.node;
  const output = renderSource(workspace, application, { root: node, path: source.path }, target);
  return combine([withInputs(output, inputs), ...files.map((parsed) => syntaxFaults(parsed, 'kubectl'))]);
}

/** Where several sources give one object, Argo CD takes the last. */
function lastOfEach(manifests: readonly Manifest[]): Manifest[] {
  return [...new Map(manifests.map((each) => [`${each.kind} ${each.namespace} ${each.name}`, each])).values()];
}

export function argoApplication(workspace: Workspace, reach: Reach, application: Manifest): Delivery {
  const spec = specOf(application);
  const listed = itemsIn(spec, 'sources');
  const isAway = (source: Ref): boolean => isElsewhere(textIn(source, 'repoURL'), reach.home);
  const sources = (listed.length ? listed : [below(spec, 'source')]).map((source) => {
    const target = textIn(source, 'path') ? targetOf(workspace, reach, application, source) : { output: NOTHING };
    return { source, target: isAway(source) ? inAnotherRepository(target) : target };
  });
  const hasValuesAway = listed.some((source) => textIn(source, 'ref') && isAway(source));
  const namespace = nodeOf(spec, 'destination', 'namespace');
  return {
    listing: sources.flatMap(({ target }) => listingOf(target)),
    render: () => {
      const output = combine(
        sources.map(({ source, target }) => renderOverridden(workspace, application, source, target)),
      );
      const manifests = output.manifests.map((manifest) => withDefaultNamespace(manifest, namespace));
      return {
        ...(hasValuesAway ? withoutFailures(output) : output),
        manifests: sources.length > 1 ? lastOfEach(manifests) : manifests,
      };
    },
  };
}

/** Names the cluster that an Application goes to, if that is known. */
export function destinationOf({ node }: Manifest): string | undefined {
  const destination = below(rootOf(node), 'spec', 'destination');
  const cluster = textIn(destination, 'server') ?? textIn(destination, 'name');
  if (isPlaceholder(cluster)) return undefined;
  return cluster?.startsWith('https://kubernetes.default.svc') ? 'in-cluster' : cluster;
}
