import { CST, isAlias, isMap, isScalar, Lexer, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';
import { LIMITS } from '../model/limits.ts';
import { memoized } from '../model/memo.ts';
import {
  type Entry,
  listNode,
  mapNode,
  type Node,
  type Origin,
  type ScalarNode,
  type Source,
  scalarNode,
} from '../model/node.ts';
import { type Dialect, resolvePlain } from './dialect.ts';
import { type Composition, compose } from './lenient.ts';
import { composeFromSkeleton } from './skeleton.ts';
import { depthOf, embeddedSource, wholeOf } from './source.ts';
import { describeSyntaxError } from './syntax-errors.ts';

export interface YamlError {
  /** A clause that never quotes the text, which may hold a credential. */
  readonly reason: string;
  readonly origin: Origin;
}

export interface DuplicateKey {
  readonly name: string;
  readonly first: Entry;
  /** The one that is kept. Only kustomize refuses such a document. */
  readonly second: Entry;
}

export interface ParsedYaml {
  readonly source: Source;
  /** Without empty documents. None if there is an error. */
  readonly documents: readonly Node[];
  readonly error?: YamlError;
  readonly duplicates: readonly DuplicateKey[];
}

class Refusal extends Error {
  constructor(readonly problem: YamlError) {
    super(problem.reason);
  }
}

/** Turns the library's documents into nodes with origins, with the meanings that one dialect gives them. */
class Reader {
  readonly duplicates: DuplicateKey[] = [];
  private readonly anchors = new Map<string, { node: Node; size: number }>();
  /** Values so far, counting each alias as what it expands to. */
  private size = 0;

  constructor(
    private readonly source: Source,
    private readonly dialect: Dialect,
    private readonly composition: Composition,
  ) {}

  origin(start: number, end: number): Origin {
    const { originalOffset } = this.composition;
    return { source: this.source, start: originalOffset(start), end: originalOffset(end) };
  }

  read(parsed: ParsedNode, depth: number): Node {
    const origin = this.origin(parsed.range[0], parsed.range[1]);
    if (depth > LIMITS.yamlDepth)
      throw new Refusal({ reason: `it is nested more than ${LIMITS.yamlDepth} deep`, origin });
    if (isAlias(parsed)) return this.alias(parsed.source, origin);
    if (this.dialect === 'ansible' && parsed.tag?.startsWith('!') && parsed.tag !== '!') {
      throw new Refusal({ reason: 'a value starts with `!`, which YAML reads as a tag', origin });
    }
    const sizeBefore = this.size++;
    let node: Node;
    if (isScalar(parsed)) node = this.scalar(parsed, origin);
    else if (isMap(parsed)) node = this.map(parsed, origin, depth);
    else {
      node = listNode(
        parsed.items.map((item) => this.read(item, depth + 1)),
        origin,
      );
    }
    if (parsed.anchor) this.anchors.set(parsed.anchor, { node, size: this.size - sizeBefore });
    return node;
  }

  private alias(name: string, origin: Origin): Node {
    const anchor = this.anchors.get(name);
    if (!anchor) throw new Refusal({ reason: 'a value starts with `*`, which YAML reads as an alias', origin });
    this.size += anchor.size;
    if (this.size > LIMITS.yamlValues) {
      throw new Refusal({ reason: `its aliases expand to more than ${LIMITS.yamlValues} values`, origin });
    }
    return anchor.node;
  }

  private scalar(parsed: Scalar.Parsed, origin: Origin): ScalarNode {
    const text = this.composition.textOf(parsed);
    const typed = parsed.tag ? /:(?:int|float|bool|null)$/.test(parsed.tag) : parsed.type === 'PLAIN';
    if (typed && text === '=' && this.dialect === 'ansible') {
      throw new Refusal({ reason: 'a bare `=` has a meaning of its own and needs quotes', origin });
    }
    if (typed) return scalarNode(resolvePlain(text, this.dialect), origin);
    // The library always ends a block with a newline. Only kubectl supplies one that the text lacks.
    const unterminated =
      parsed.type?.startsWith('BLOCK') &&
      this.dialect !== 'kubectl' &&
      origin.end === this.source.text.length &&
      !/\n *$/.test(this.source.text.slice(origin.start));
    return scalarNode(unterminated ? text.replace(/\n$/, '') : text, origin);
  }

  private map(parsed: YAMLMap.Parsed, origin: Origin, depth: number): Node {
    const entries = new Map<string, Entry>();
    const merged: Node[] = [];
    for (const pair of parsed.items) {
      const key = this.read(pair.key, depth + 1);
      if (key.type !== 'scalar') return this.templateExpression(parsed, origin);
      const node = pair.value ? this.read(pair.value, depth + 1) : scalarNode(null, key.origin);
      if (key.value === '<<' && isScalar(pair.key) && pair.key.type === 'PLAIN') {
        merged.push(...(node.type === 'list' ? node.items : [node]));
        continue;
      }
      const name = String(key.value);
      const entry = { key: key.origin, node };
      const first = entries.get(name);
      if (first) this.duplicates.push({ name, first, second: entry });
      entries.set(name, entry);
    }
    for (const defaults of merged) {
      if (defaults.type !== 'map') throw new Refusal({ reason: '`<<` is not followed by a map', origin });
      for (const [name, entry] of defaults.entries) if (!entries.has(name)) entries.set(name, entry);
    }
    return mapNode(entries, origin);
  }

  /** An unquoted `{{ x }}` is, to YAML, a map whose key is a map. In a file it is a placeholder, so it stays text. */
  private templateExpression(parsed: YAMLMap.Parsed, origin: Origin): Node {
    const text = this.source.text.slice(origin.start, origin.end);
    if (parsed.flow && this.dialect !== 'ansible' && text.startsWith('{{')) return scalarNode(text, origin);
    throw new Refusal({ reason: 'a key is itself a map or a list', origin });
  }
}

/** PyYAML allows a tab only within quotes, block scalars and comments. */
function strayTab(text: string): number | undefined {
  let offset = 0;
  let inBlock = false;
  let scalarFollows = false;
  for (const token of new Lexer().lex(text)) {
    const type: string | null = scalarFollows ? (inBlock ? 'block' : 'plain') : CST.tokenType(token);
    if ((type === 'space' || type === 'plain') && token.includes('\t')) return offset + token.indexOf('\t');
    if (type === 'block-scalar-header' || type === 'block') inBlock = type !== 'block';
    scalarFollows = type === 'scalar';
    if (type !== 'scalar' && type !== 'doc-mode' && type !== 'flow-error-end') offset += token.length;
  }
  return undefined;
}

export function parseYaml(source: Source, dialect: Dialect): ParsedYaml {
  const failed = (error: YamlError): ParsedYaml => ({ source, documents: [], error, duplicates: [] });
  if (depthOf(source) > LIMITS.stringDepth)
    return failed({ reason: 'it is nested too deeply in strings', origin: wholeOf(source) });
  const composition = composeFromSkeleton(source.text) ?? compose(source.text);
  const reader = new Reader(source, dialect, composition);
  const { error } = composition;
  if (error)
    return failed({ reason: describeSyntaxError(error), origin: reader.origin(error.pos[0], error.pos[0] + 1) });
  const tab = dialect === 'ansible' && source.text.includes('\t') ? strayTab(source.text) : undefined;
  if (tab !== undefined)
    return failed({ reason: 'it has a tab outside quotes', origin: { source, start: tab, end: tab + 1 } });
  try {
    const documents = composition.documents
      .flatMap(({ contents }) => (contents ? [reader.read(contents, 0)] : []))
      .filter((node) => node.value !== null);
    return { source, documents, duplicates: reader.duplicates };
  } catch (thrown) {
    if (thrown instanceof Refusal) return failed(thrown.problem);
    throw thrown;
  }
}

const readingsOf = memoized((_: ScalarNode): Partial<Record<Dialect, ParsedYaml>> => ({}));

/** Parses the YAML that a string holds. Origins lead through the string to the lines of the file. */
export function parseEmbedded(node: ScalarNode, dialect: Dialect): ParsedYaml {
  const byDialect = readingsOf(node);
  byDialect[dialect] ??= parseYaml(embeddedSource(String(node.value ?? ''), node.origin), dialect);
  return byDialect[dialect];
}
