import { podSpecPath } from '../../kubernetes/pod/location.ts';
import { Section } from '../../kubernetes/section.ts';
import type { Build, Manifest } from '../../model/build.ts';
import type { Fix } from '../../model/fix.ts';
import { fix, setTo } from '../../model/fix.ts';
import type { Installation } from '../../model/installation.ts';
import { memoized } from '../../model/memo.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import type { Problem } from '../../model/problem.ts';
import type { Ref } from '../../model/ref.ts';
import type { RenderedObject, Rendering } from '../../model/rendering.ts';
import type { Evaluation } from '../../model/rule.ts';
import { didYouMean } from '../../model/spelling.ts';
import { mapAt, stringAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { verbatimSource, writtenSource } from './trace.ts';
import { describeObjects } from './wording.ts';

/** A Secret or ConfigMap whose keys are all in the repository. */
interface Store {
  readonly manifest: Manifest;
  readonly keys: ReadonlyMap<string, { readonly at: Ref }>;
}

/** A pod's demand for the `key` of `item`, from the store that `source` names under `nameKey`. */
interface Use {
  readonly store: Store;
  readonly source: Section;
  readonly nameKey: string;
  readonly item: Section;
}

/** By namespace and name. */
const configMapsOf = memoized((build: Build): ReadonlyMap<string, Store> => {
  // A generator whose file is not committed leaves a gap, and a ConfigMap that lacks its keys.
  const manifests = build.gaps.length ? [] : build.manifests.filter(({ kind }) => kind === 'ConfigMap');
  return new Map(manifests.map((each) => [`${each.namespace}/${each.name}`, configMapStore(each)]));
});

function configMapStore(manifest: Manifest): Store {
  const keys = ['data', 'binaryData'].flatMap((section) =>
    Object.keys(mapAt(manifest.node.value, [section])).map(
      (key) => [key, { at: { root: manifest.node, path: [section, key] } }] as const,
    ),
  );
  return { manifest, keys: new Map(keys) };
}

function unmetUses(pod: Section, installation: Installation): Use[] {
  const uses: Use[] = [];
  const configMaps = configMapsOf(installation.build);
  const demand = (owner: Section, field: string, nameKey: string): void => {
    if (!owner.has(field)) return;
    const source = owner.at(field);
    const name = source.text(nameKey);
    const secret = field.startsWith('secret') ? installation.secrets.get(name) : undefined;
    const store = field.startsWith('secret')
      ? secret?.complete && secret
      : configMaps.get(`${installation.resource.namespace}/${name}`);
    if (!store || (source.raw('optional') ?? false) !== false) return;
    for (const item of field.endsWith('KeyRef') ? [source] : source.items('items')) {
      const key = item.text('key');
      if (key && !store.keys.has(key) && !isPlaceholder(key)) uses.push({ store, source, nameKey, item });
    }
  };
  pod.each('volumes', (volume) => {
    demand(volume, 'secret', 'secretName');
    demand(volume, 'configMap', 'name');
    if (!volume.has('projected')) return;
    for (const source of volume.at('projected').items('sources')) {
      demand(source, 'secret', 'name');
      demand(source, 'configMap', 'name');
    }
  });
  for (const container of [...pod.items('initContainers'), ...pod.items('containers')]) {
    for (const variable of container.items('env')) {
      if (!variable.has('valueFrom')) continue;
      demand(variable.at('valueFrom'), 'secretKeyRef', 'name');
      demand(variable.at('valueFrom'), 'configMapKeyRef', 'name');
    }
  }
  return uses;
}

/** The operator may write the object itself, or stop at the missing key before any pod needs it. */
function isSettledByOperator({ manifest }: Store, name: string, { objects, problems }: Rendering): boolean {
  return (
    objects.some(({ value }) => value.kind === manifest.kind && stringAt(value, ['metadata', 'name']) === name) ||
    problems.some(({ rule, at }) => rule === 'missing-secret-key' && at.root === manifest.node)
  );
}

function problemOf({ store, source, nameKey, item }: Use, object: RenderedObject): Problem {
  const key = item.text('key');
  const ownKey = verbatimSource(object, item.path('key'));
  const [only, ...others] = store.keys.keys();
  const similar = didYouMean(key, store.keys.keys()) ?? (ownKey || others.length ? undefined : only);
  const similarAt = similar === undefined ? undefined : store.keys.get(similar)?.at;
  const fixes: Fix[] = [];
  if (similar && ownKey) fixes.push(fix(`Ask for ${code(similar)}`, setTo(ownKey, similar)));
  else if (similarAt) {
    const title = `Rename the key ${code(similar)} to ${code(key)}`;
    fixes.push(fix(title, { op: 'rename', at: similarAt, to: key }));
  }
  const holder = `${store.manifest.kind.endsWith('ConfigMap') ? 'ConfigMap' : 'Secret'} ${code(source.text(nameKey))}`;
  const named = writtenSource(object, source.path(nameKey));
  return {
    message: `${describeObjects([object])} needs the key ${code(key)} of ${holder}, which does not have it, so the pods cannot start. ${fixes[0]?.title ?? 'Add the key'}.`,
    at: ownKey ?? (similarAt ? { ...similarAt, key: true } : { root: store.manifest.node, path: ['metadata', 'name'] }),
    variant: key,
    restsOn: named ? [named] : [],
    fixes: () => fixes,
  };
}

/** Keys that a pod mounts or reads, and that a Secret or ConfigMap of the repository lacks. */
export function missingKeyProblems({ installation, rendering }: Evaluation): Problem[] {
  if (!rendering || installation.secrets.size + configMapsOf(installation.build).size === 0) return [];
  const problems: Problem[] = [];
  for (const object of rendering.objects) {
    const path = podSpecPath(object.value);
    if (!path) continue;
    const pod = path.reduce((section, step) => section.at(step), new Section(object.value, []));
    for (const use of unmetUses(pod, installation)) {
      const isCertain = ![...use.store.keys.keys()].some(isPlaceholder);
      if (isCertain && !isSettledByOperator(use.store, use.source.text(use.nameKey), rendering)) {
        problems.push(problemOf(use, object));
      }
    }
  }
  return problems;
}
