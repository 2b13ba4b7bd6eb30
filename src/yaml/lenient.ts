import { type Document, type EmptyStream, parseAllDocuments, type Scalar, type YAMLError, YAMLParseError } from 'yaml';
import { columnOf } from './lines.ts';

/** Each repair costs a parse. A file whose repairs would read more characters than this is reported as invalid. */
const REPAIR_BUDGET = 1_000_000;

const QUOTED = /"(?:[^"\\]|\\[\s\S])*"|'(?:[^']|'')*'/y;
const FLOW_TOKEN = new RegExp(`${QUOTED.source}|(?<=\\s)#.*|[[\\]{}]`, 'g');

export interface Composition {
  readonly documents: readonly Document.Parsed[];
  readonly error: YAMLError | undefined;
  /** Turns an offset in the documents' ranges into one in the original text. */
  originalOffset(offset: number): number;
  /** What a scalar of the documents says in the original text. */
  textOf(scalar: Scalar.Parsed): string;
}

export function composeStrictly(text: string): Pick<Composition, 'documents' | 'error'> {
  let documents: Document.Parsed[] | EmptyStream;
  try {
    documents = parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
  } catch (error) {
    // The parser recurses as it closes nested blocks.
    if (!(error instanceof RangeError)) throw error;
    return { documents: [], error: new YAMLParseError([0, 1], 'RESOURCE_EXHAUSTION', error.message) };
  }
  const errors = 'empty' in documents ? documents.errors : documents.flatMap((document) => document.errors);
  // The tools accept a comment that touches a closing quote or bracket.
  return { documents, error: errors.find(({ message }) => !message.startsWith('Comments must be separated')) };
}

function endOfFlow(text: string, start: number): number | undefined {
  let depth = 0;
  FLOW_TOKEN.lastIndex = start;
  for (let token = FLOW_TOKEN.exec(text); token; token = FLOW_TOKEN.exec(text)) {
    if (token[0] === '[' || token[0] === '{') depth += 1;
    if (token[0] === ']' || token[0] === '}') depth -= 1;
    if (depth === 0) return FLOW_TOKEN.lastIndex;
  }
  return undefined;
}

/** The quoted scalar or flow collection that `error` complains about, if it does close further down. */
function outdentedSpan(text: string, error: YAMLError): { start: number; end: number } | undefined {
  if (error.code !== 'MISSING_CHAR' && error.code !== 'BAD_INDENT') return undefined;
  const openings = text.slice(0, error.pos[0]).matchAll(/["'[{](?<=[:-]\s+.)/g);
  let skipUntil = 0;
  for (const { index: start } of openings) {
    if (start < skipUntil) continue;
    const end = endOfFlow(text, start);
    if (end !== undefined && end > error.pos[0])
      return /^ *(?:#|\n|$)/.test(text.slice(end)) ? { start, end } : undefined;
    skipUntil = end ?? text.length;
  }
  return undefined;
}

/**
 * Parses as the deployment tools do. YAML 1.2 requires the later lines of a quoted scalar or flow collection to be
 * indented, and none of those tools does. Indenting them changes no value, so that is done wherever it is needed.
 */
export function compose(original: string): Composition {
  const paddings: { at: number; length: number }[] = [];
  let text = original;
  let attempt = composeStrictly(text);
  let previousStart = -1;
  for (let spent = 0; attempt.error && spent < REPAIR_BUDGET; spent += text.length) {
    const span = outdentedSpan(text, attempt.error);
    if (!span || span.start <= previousStart) break;
    previousStart = span.start;
    const padding = ' '.repeat(columnOf(text, span.start) + 1);
    const body = text.slice(span.start, span.end).replaceAll('\n', `\n${padding}`);
    for (const { index } of body.matchAll(/\n/g)) paddings.push({ at: span.start + index + 1, length: padding.length });
    text = text.slice(0, span.start) + body + text.slice(span.end);
    attempt = composeStrictly(text);
  }
  const originalOffset = (offset: number): number =>
    paddings.reduce((rest, { at, length }) => rest - Math.min(length, Math.max(0, offset - at)), offset);
  return { ...attempt, originalOffset, textOf: ({ source }) => source };
}
