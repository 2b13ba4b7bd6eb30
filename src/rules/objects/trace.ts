import { DNS_SUBDOMAIN } from '../../kubernetes/names.ts';
import type { Violation } from '../../kubernetes/violation.ts';
import type { Manifest } from '../../model/build.ts';
import type { Ref } from '../../model/ref.ts';
import { below } from '../../model/ref.ts';
import type { Link, RenderedObject } from '../../model/rendering.ts';
import { formatPath, type Path, startsWith, valueAt } from '../../model/value.ts';
import { resolve } from '../../yaml/resolve.ts';

/**
 * How a violation leads to its line.
 * - `written`: the user wrote, or left out, the very value.
 * - `name`: the operator builds the value from the resource's name or namespace.
 * - `nearby`: the user's field only brings about the part of the object that is at fault.
 */
type Tie = 'written' | 'name' | 'nearby';

export interface Blame {
  readonly at: Ref;
  readonly tie: Tie;
}

export const placeOf = ({ path }: Ref): string => JSON.stringify(path);

/** Deepest first. Of links that share a path, the first stays first. */
function linksAbove({ links }: RenderedObject, path: Path): Link[] {
  return links.filter((link) => startsWith(path, link.path)).sort((a, b) => b.path.length - a.path.length);
}

/** Where an edit at this path carries over unchanged: the user's own value, or a key that the user's map lacks. */
export function verbatimSource(object: RenderedObject, path: Path): Ref | undefined {
  const [link] = linksAbove(object, path);
  if (!link?.verbatim) return undefined;
  const ref = below(link.from, ...path.slice(link.path.length));
  const { missing } = resolve(ref);
  // What the object has and the user's value lacks is a default that the operator merged in.
  const isDefault =
    missing.length > 0 && valueAt(object.value, path.slice(0, path.length - missing.length + 1)) !== undefined;
  return isDefault ? undefined : ref;
}

/** The user's value at this path, or one that it is computed from. */
export function writtenSource(object: RenderedObject, path: Path): Ref | undefined {
  const [link] = linksAbove(object, path);
  return verbatimSource(object, path) ?? (link?.path.length === path.length ? link.from : undefined);
}

function nameSource(object: RenderedObject, path: Path, { node, name, namespace }: Manifest): Ref | undefined {
  const value = valueAt(object.value, path);
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  if (path.at(-1) === 'namespace' && value === namespace) return { root: node, path: ['metadata', 'namespace'] };
  return String(value).includes(name) ? { root: node, path: ['metadata', 'name'] } : undefined;
}

/** A link within the faulty part, else one that brings it about, else one within the same list item or section. */
function nearbySource(object: RenderedObject, path: Path): Ref | undefined {
  const within = (prefix: Path): Link | undefined => object.links.find((link) => startsWith(link.path, prefix));
  const section = path.slice(0, path.findLastIndex((step) => typeof step === 'number') + 2);
  const beside = section.length > 1 ? within(section) : undefined;
  return (within(path) ?? linksAbove(object, path)[0] ?? beside)?.from;
}

export function blame({ path, related = [] }: Violation, object: RenderedObject, resource: Manifest): Blame {
  const written = [path, ...related].map((each) => writtenSource(object, each)).find(Boolean);
  if (written) return { at: written, tie: formatPath(written.path) === 'metadata.name' ? 'name' : 'written' };
  const name = nameSource(object, path, resource);
  if (name) return { at: name, tie: 'name' };
  // With no field to blame, the resource as a whole cannot be deployed.
  return { at: nearbySource(object, path) ?? { root: resource.node, path: ['kind'] }, tie: 'nearby' };
}

/** For a field that names a Secret, whether a Secret can have that name. */
export function secretNameAt(at: Ref): 'possible' | 'impossible' | undefined {
  if (!String(at.path.at(-1)).endsWith('_secret')) return undefined;
  return DNS_SUBDOMAIN.flaw(String(resolve(at).node.value)) ? 'impossible' : 'possible';
}
