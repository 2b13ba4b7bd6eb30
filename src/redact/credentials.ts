import type { MapNode, Node, Origin, Source } from '../model/node.ts';
import { stringAt } from '../model/value.ts';
import { parseEmbedded, parseYaml } from '../yaml/parse.ts';
import { embeddedSource, wholeOf, withinHost } from '../yaml/source.ts';

/** Secret keys that say where a database is, not how to get in. */
const PUBLIC_KEYS: ReadonlySet<string> = new Set(['host', 'port', 'database', 'type', 'sslmode']);

/** No text without one of these holds a credential, so most need no closer look. */
const HINT = /passw|secret|token|key|dockerconfig|\/(?:string)?data\b|:\/\/[^\s/]+@/i;
const CREDENTIAL_NAME = /(?:password|secret|token|key)$|dockerconfig|^\/(?:string)?data\b/i;
/** A lower-case map key is usually a field: `key` is a label's, and `*_secret` names a Secret. */
const CREDENTIAL_VARIABLE = /^[A-Z0-9_]*(?:PASSWORD|SECRET|TOKEN|KEY)$/;
const CREDENTIAL_FIELD = /(?:password|secret_key|(?<!automountServiceAccount)token)$|^dockerconfig$/i;

/** `NAME = value` in Python or a shell, with the lines that continue it; a dictionary's entry; a URL's user. */
const WITHIN_TEXT = [
  /^([ -]*)(?:export )?[A-Z0-9_]*(?:PASSWORD|SECRET|TOKEN|KEY) *= *(?<credential>.+(?:\n(?!\1\w+ *= ).+)*)/dgm,
  /(["'])\w*(?:password|secret|token)\1 *: *(?<credential>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')/dgi,
  /:\/\/(?<credential>[^\s/]+)@/dg,
];

export function mayHoldCredential(text: string): boolean {
  return HINT.test(text);
}

export function isSecretKeyPublic(key: unknown): boolean {
  return PUBLIC_KEYS.has(String(key));
}

function scalarsOf(node: Node): Node[] {
  if (node.type === 'scalar') return node.value === null ? [] : [node];
  return (node.type === 'list' ? node.items : [...node.entries.values()].map((entry) => entry.node)).flatMap(scalarsOf);
}

function credentialsOfEntry(map: MapNode, key: string, node: Node, within: string): Node[] | undefined {
  const isSecretData = /^(?:string)?data$/i.test(key) && (map.value.kind === 'Secret' || within === 'template');
  if (isSecretData && node.type === 'map') {
    return [...node.entries].flatMap(([name, entry]) => (isSecretKeyPublic(name) ? [] : scalarsOf(entry.node)));
  }
  const names = key === 'value' ? ['name', 'setting', 'path'].map((field) => stringAt(map.value, [field]) ?? '') : [];
  const isCredential =
    isSecretData ||
    names.some((name) => CREDENTIAL_NAME.test(name)) ||
    CREDENTIAL_VARIABLE.test(key) ||
    (CREDENTIAL_FIELD.test(key) && typeof node.value !== 'boolean') ||
    (key === 'key' && within === 'customSecrets');
  return isCredential ? scalarsOf(node) : undefined;
}

export interface Credentials {
  /** Scalars that are a credential as a whole. */
  readonly whole: ReadonlySet<Node>;
  /** For a string that holds credentials among other text, where they stand in it. */
  readonly partial: ReadonlyMap<Node, readonly Span[]>;
}

export type Span = Pick<Origin, 'start' | 'end'>;

function spansInText(text: string): Span[] {
  return WITHIN_TEXT.flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ({ indices }) => {
      const [start = 0, end = 0] = indices?.groups?.credential ?? [];
      return { start, end };
    }),
  );
}

/** The value in a generator's `key=value`. */
function spansInLiteral(literal: string): Span[] {
  const key = /^[\w.-]+(?==[^=])/.exec(literal)?.[0];
  return isSecretKeyPublic(key) ? [] : [{ start: key ? key.length + 1 : 0, end: literal.length }];
}

/** Finds credentials by where they stand, as the documentation defines them, and in YAML that strings hold. */
export function credentialsIn(root: Node): Credentials {
  const whole = new Set<Node>();
  const partial = new Map<Node, readonly Span[]>();
  const visit = (node: Node, within: string): void => {
    if (node.type === 'list') for (const item of node.items) visit(item, within);
    else if (node.type === 'map') {
      for (const [key, entry] of node.entries) {
        const found = credentialsOfEntry(node, key, entry.node, within);
        for (const scalar of found ?? []) whole.add(scalar);
        const opensScope =
          /^(?:secretGenerator|customSecrets|template)$/.test(key) ||
          (key === 'literals' && within === 'secretGenerator');
        if (!found) visit(entry.node, opensScope ? key : within);
      }
    } else if (node.origin.source.confidential) whole.add(node);
    else if (within === 'literals') partial.set(node, spansInLiteral(String(node.value)));
    else if (typeof node.value === 'string' && mayHoldCredential(node.value)) {
      const yaml = /:\s/.test(node.value) ? parseEmbedded(node, 'kubectl') : undefined;
      const inYaml = yaml?.error ? spansInBrokenYaml(node.value) : (yaml?.documents.flatMap(spansInNode) ?? []);
      const spans = [...spansInText(node.value), ...inYaml];
      if (spans.length) partial.set(node, spans);
    }
  };
  visit(root, '');
  return { whole, partial };
}

/** Where the structure cannot be trusted, a text that names a credential has every value hidden. */
function spansInBrokenYaml(text: string): Span[] {
  const namesCredential = /kind: *["']?Secret\b|secretGenerator|customSecrets|(?:password|token|_key)["']? *:/i;
  const namesVariable = /(?:name|setting|path)["']? *:.*(?:PASSWORD|SECRET|TOKEN|KEY|password)\b/;
  if (!namesCredential.test(text) && !namesVariable.test(text)) return [];
  return Array.from(text.matchAll(/^([ \t-]*(?:[\w./-]+:(?: +|$))?)(.*)/gm))
    .filter(([, , value]) => value)
    .map(({ index, 0: line, 1: lead = '' }) => ({ start: index + lead.length, end: index + line.length }));
}

function spansInNode(root: Node): Span[] {
  const { whole, partial } = credentialsIn(root);
  const inner = [...partial].flatMap(([node, spans]) => spans.map((span) => outOfString(node, span)));
  return [...[...whole].map((node) => node.origin), ...inner];
}

function outOfString(node: Node, span: Span): Span {
  return withinHost({ ...span, source: embeddedSource(String(node.value), node.origin) }, node.origin);
}

const spansByFile = new WeakMap<Source, readonly Span[]>();

/** Where credentials stand in a file. */
export function credentialSpans(file: Source): readonly Span[] {
  let spans = spansByFile.get(file);
  if (!spans) {
    spans = file.confidential ? [wholeOf(file)] : mayHoldCredential(file.text) ? spansInFile(file) : [];
    spansByFile.set(file, spans);
  }
  return spans;
}

function spansInFile(file: Source): Span[] {
  const { error, documents, duplicates } = parseYaml(file, 'kubectl');
  // The first of two duplicate keys is in no document, and a comment may hold a credential that was taken out.
  const comments = Array.from(file.text.matchAll(/(?<=^|\s)#.*/gm)).flatMap(({ index, 0: comment }) =>
    /passw|token|secret|key/i.test(comment) && /[:=] *\S/.test(comment)
      ? [{ start: index + comment.search(/(?<=[:=])/), end: index + comment.length }]
      : [],
  );
  const structural = error || duplicates.length ? spansInBrokenYaml(file.text) : [];
  const urls = error ? spansInText(file.text) : [];
  return [...documents.flatMap(spansInNode), ...structural, ...urls, ...comments];
}
