import { memoized } from '../model/memo.ts';
import type { MapNode, Node, Origin, Source } from '../model/node.ts';
import { formatPath, type Path, stringAt } from '../model/value.ts';
import { REDACTED } from '../model/wording.ts';
import { lineStart } from '../yaml/lines.ts';
import { parseEmbedded, parseYaml } from '../yaml/parse.ts';
import { embeddedSource, wholeOf, withinHost } from '../yaml/source.ts';

/** Secret keys that say where a database is, not how to get in. */
const PUBLIC_KEYS: ReadonlySet<string> = new Set(['host', 'port', 'database', 'type', 'sslmode']);

/** No text without one of these holds a credential, so most need no closer look. */
const HINT = /passw|secret|token|key|dockerconfig|<unknown> =|\/(?:string)?data\b|:\/\/[^\s/]+@/i;
const CREDENTIAL_NAME = /(?:password|secret|token|key)$|dockerconfig|^\/(?:string)?data\b/i;
/** A lower-case map key is usually a field: `key` is a label's, and `*_secret` names a Secret. */
const CREDENTIAL_VARIABLE = /^[A-Z0-9_]*(?:PASSWORD|SECRET|TOKEN|KEY)$/;
const ASSIGNED = /(?<=(?:PASSWORD|SECRET|TOKEN|KEY)=).+/s;
const CREDENTIAL_FIELD = /(?:password|secret_key|(?<!automountServiceAccount)token)$|^dockerconfig$/i;

/**
 * `NAME = value` in Python or a shell, with the lines that continue it, also where the name could not be rendered;
 * a dictionary's entry; a URL's user.
 */
const WITHIN_TEXT = [
  /^([ -]*)(?:export )?(?:\w*(?:PASSWORD|SECRET|TOKEN|KEY|password|secret|token|_key)|<unknown>) *= *(?<credential>.+(?:\n(?!\1\w+ *= ).+)*)/dgm,
  /(["'])\w*(?:password|secret|token)\1 *: *(?<credential>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')/dgi,
  /:\/\/(?<credential>[^\s/]+)@/dg,
];

export function mayHoldCredential(text: string): boolean {
  return HINT.test(text);
}

export function redactedPath(path: Path): string {
  return formatPath(path).replace(ASSIGNED, REDACTED);
}

export function isSecretKeyPublic(key: unknown): boolean {
  return PUBLIC_KEYS.has(String(key));
}

const unlessEmpty = (node: Node): Node[] => (node.value === null ? [] : [node]);

/** `value`, or a slip of the pen for it. */
const VALUE_KEY = /^v[alue]{2,5}s?$/i;

function namesCredential({ value }: Node): boolean {
  return ['name', 'setting', 'path'].some((field) => CREDENTIAL_NAME.test(stringAt(value, [field]) ?? ''));
}

/** `named` says that the map is about a credential. A password such as `{a: b}` reads as a map, so all of it is hidden. */
function credentialsOfEntry(map: MapNode, key: string, node: Node, within: string, named: boolean): Node[] | undefined {
  const isSecretData = /^(?:string)?data$/i.test(key) && (map.value.kind === 'Secret' || within === 'template');
  if (isSecretData && node.type === 'map') {
    return [...node.entries].flatMap(([name, entry]) => (isSecretKeyPublic(name) ? [] : unlessEmpty(entry.node)));
  }
  const isCredential =
    isSecretData ||
    (named && VALUE_KEY.test(key)) ||
    CREDENTIAL_VARIABLE.test(key) ||
    (CREDENTIAL_FIELD.test(key) && typeof node.value !== 'boolean') ||
    (key === 'key' && within === 'customSecrets');
  return isCredential ? unlessEmpty(node) : undefined;
}

export interface Credentials {
  /** Values that are a credential as a whole. */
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
  const visit = (node: Node, within: string, previous?: Node): void => {
    if (node.type === 'list')
      for (const [index, item] of node.items.entries()) visit(item, within, node.items[index - 1]);
    else if (node.type === 'map') {
      // A stray dash parts a value from its name.
      const named =
        namesCredential(node) || (node.entries.size === 1 && previous !== undefined && namesCredential(previous));
      for (const [key, entry] of node.entries) {
        // `NAME=a: b` reads as a map, with half of the credential in its key.
        const found = ASSIGNED.test(key) ? [node] : credentialsOfEntry(node, key, entry.node, within, named);
        for (const credential of found ?? []) whole.add(credential);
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
  const holdsSecret = /kind: *["']?Secret\b|secretGenerator|customSecrets|(?:password|token|_key)["']? *:/i;
  const namesVariable = /(?:name|setting|path)["']? *:.*(?:password|secret|token|key)\b/i;
  if (!holdsSecret.test(text) && !namesVariable.test(text)) return [];
  return Array.from(text.matchAll(/^([ \t-]*(?:[\w./-]+:(?: +|$))?)(.*)/gm))
    .filter(([, , value]) => value)
    .map(({ index, 0: line, 1: lead = '' }) => ({ start: index + lead.length, end: index + line.length }));
}

function spansInNode(root: Node): Span[] {
  const { whole, partial } = credentialsIn(root);
  const inner = [...partial].flatMap(([node, spans]) => spans.map((span) => outOfString(node, span)));
  return [...[...whole].map(spanWithTag), ...inner];
}

/** To YAML, a password that starts with `!` is a tag in front of the value. */
function spanWithTag({ origin: { source, start, end } }: Node): Span {
  const lead = source.text.slice(lineStart(source.text, start), start);
  return { start: start - (/(?<=\s)!\S* *$/.exec(lead)?.[0].length ?? 0), end };
}

function outOfString(node: Node, span: Span): Span {
  return withinHost({ ...span, source: embeddedSource(String(node.value), node.origin) }, node.origin);
}

/** Where credentials stand in a file. */
export const credentialSpans = memoized((file: Source): readonly Span[] => {
  if (file.confidential) return [wholeOf(file)];
  return mayHoldCredential(file.text) ? spansInFile(file) : [];
});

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
