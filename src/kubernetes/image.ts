interface ImageReference {
  /** The registry, if any, and the repository. */
  readonly name: string;
  readonly tag?: string;
  /** With its algorithm, such as `sha256:…`. */
  readonly digest?: string;
}

/** Splits any text, valid or not. A registry's port is part of the name. */
export function splitImage(reference: string): ImageReference {
  const at = reference.indexOf('@');
  const tagged = at < 0 ? reference : reference.slice(0, at);
  const colon = tagged.indexOf(':', tagged.lastIndexOf('/') + 1);
  return {
    name: colon < 0 ? tagged : tagged.slice(0, colon),
    ...(colon >= 0 && { tag: tagged.slice(colon + 1) }),
    ...(at >= 0 && { digest: reference.slice(at + 1) }),
  };
}

export function joinImage({ name, tag, digest }: ImageReference): string {
  return `${name}${tag ? `:${tag}` : ''}${digest ? `@${digest}` : ''}`;
}

const REGISTRY = /^(?:[a-z\d](?:[a-z\d-]*[a-z\d])?(?:\.[a-z\d](?:[a-z\d-]*[a-z\d])?)*|\[[\da-f:]+\])(?::\d+)?$/i;
const COMPONENT = /^[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*$/;
const TAG = /^\w[\w.-]{0,127}$/;
const DIGEST = /^(?:sha256:[\da-f]{64}|sha384:[\da-f]{96}|sha512:[\da-f]{128})$/;
const MAX_REPOSITORY_LENGTH = 255;

/** Why no node could pull this reference. The API server does not check that. */
export function imageFlaw(reference: string): string | undefined {
  const { name, tag, digest } = splitImage(reference);
  if (name.includes('://')) return 'an image name has no scheme such as `https://`';
  const components = name.split('/');
  if (components.length > 1 && REGISTRY.test(components[0] ?? '')) components.shift();
  if (components.join('/').length > MAX_REPOSITORY_LENGTH || !components.every((part) => COMPONENT.test(part))) {
    return 'a repository name has only lower-case letters, digits and single separators';
  }
  if (tag?.includes(':')) return /^sha\d+:/.test(tag) ? 'a digest must follow `@`, not `:`' : 'it has two tags';
  if (tag !== undefined && !TAG.test(tag)) return 'a tag is 1 to 128 letters, digits, `_`, `.` and `-`';
  if (digest === undefined || DIGEST.test(digest)) return undefined;
  return 'a digest is `sha256:` and 64 hexadecimal digits, with nothing after them';
}
