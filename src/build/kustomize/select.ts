import type { Manifest } from '../../model/build.ts';
import { lazyLibrary } from '../../model/lazy.ts';
import type { Ref } from '../../model/ref.ts';
import { textIn } from '../../model/ref.ts';
import { mapAt, type ValueMap } from '../../model/value.ts';
import { groupOf, isClusterScoped, versionOf } from '../kinds.ts';
import type { Identity, Resource } from './layer.ts';

const re2 = lazyLibrary<typeof import('re2js')>('re2js');

/** A test for a regular expression that must match a whole text. One that is not valid matches nothing. */
export function wholeMatcher(pattern: string | undefined): (text: string) => boolean {
  if (pattern === undefined || pattern === '.*') return () => true;
  if (/^[\w.:/-]*$/.test(pattern)) {
    return (text) =>
      text.length === pattern.length && [...pattern].every((each, at) => each === '.' || each === text[at]);
  }
  try {
    const compiled = re2().RE2JS.compile(pattern);
    return (text) => compiled.matches(text);
  } catch (thrown) {
    if (thrown instanceof re2().RE2JSException) return () => false;
    throw thrown;
  }
}

function meets(requirement: string, labels: ValueMap): boolean {
  const [, negated, key = '', operator, operand = ''] =
    /^(!?)\s*([\w./-]+)\s*(==|!=|=|in\b|notin\b)?\s*\(?([^()]*)\)?$/.exec(requirement.trim()) ?? [];
  const present = Object.hasOwn(labels, key);
  if (!operator) return negated ? !present : present;
  const among = present && operand.split(',').some((value) => value.trim() === String(labels[key]));
  return operator === '!=' || operator === 'notin' ? !among : among;
}

/** Kubernetes' selector syntax, such as `tier=web,env in (a,b),!legacy`. */
function satisfies(resource: Resource, field: 'labels' | 'annotations', selector: string | undefined): boolean {
  const requirements = selector?.match(/(?:\([^()]*\)|[^,()])+/g) ?? [];
  return requirements.every((requirement) => meets(requirement, mapAt(resource.node.value, ['metadata', field])));
}

const namespaceOf = ({ namespace }: Identity): string => namespace || 'default';

/**
 * The test that a `target` or `select` describes. Patches know a resource by its first and its present name, and
 * replacements by any that it has had.
 */
export function selector(target: Ref, names: 'first-or-present' | 'any'): (resource: Resource) => boolean {
  const field = (key: string): ((text: string) => boolean) => wholeMatcher(textIn(target, key));
  const [group, version, kind] = [field('group'), field('version'), field('kind')];
  const [name, namespace] = [field('name'), field('namespace')];
  return (resource) => {
    const identities = [resource, ...resource.earlier.slice(0, names === 'any' ? undefined : 1)];
    return (
      kind(resource.kind) &&
      group(groupOf(resource)) &&
      version(versionOf(resource)) &&
      identities.some((identity) => name(identity.name)) &&
      identities.some((identity) => namespace(namespaceOf(identity))) &&
      satisfies(resource, 'labels', textIn(target, 'labelSelector')) &&
      satisfies(resource, 'annotations', textIn(target, 'annotationSelector'))
    );
  };
}

export function sameIdentity(resource: Resource, wanted: Identity): boolean {
  return [resource, ...resource.earlier].some(
    (identity) =>
      identity.kind === wanted.kind &&
      identity.name === wanted.name &&
      (isClusterScoped(resource) || namespaceOf(identity) === namespaceOf(wanted)),
  );
}

/** Whether a resource has, or once had, the type, name and namespace that `wanted` states. */
export function isNamedBy(resource: Resource, wanted: Manifest): boolean {
  return resource.apiVersion === wanted.apiVersion && sameIdentity(resource, wanted);
}

/** No two resources of a build may share this. */
export function uniqueKey(resource: Resource): string {
  return `${resource.apiVersion} ${resource.kind} ${isClusterScoped(resource) ? '' : namespaceOf(resource)} ${resource.name}`;
}
