import { type Entry, listNode, mapNode, type Node, type Origin, type Source, scalarNode } from '../../model/node.ts';
import { resolvePlain } from '../../yaml/dialect.ts';
import { parseYaml } from '../../yaml/parse.ts';

/** A Go template action. A comment or a string within it may hold braces. */
const ACTION =
  /\{\{(?:-? ?\/\*(?:(?!\/\*)[\s\S]){0,4000}?\*\/ ?-?|(?:"(?:[^"\\\n]|\\.)*"|`[^`]*`|[^"`{}]){0,4000})\}\}/g;
/** Private-use characters, which YAML takes for plain text: a start, two digits of an index, and padding. */
const MASK = /\uE000([\uE100-\uE4FF])([\uE100-\uE4FF])\uE001*/g;
const DIGIT_ZERO = 0xe100;
const DIGITS = 0x400;

/** What an action prints, given its text. */
export type Expand = (action: string) => string;

export interface TemplateOutline {
  /** None if the text is not YAML even without its actions. */
  readonly documents: readonly Node[];
  /** Keys that stand twice, as in the branches of an `if`: the earlier entry, by where the later key starts. */
  readonly earlier: ReadonlyMap<number, Entry>;
  /** False if the text is not YAML, or if an action adds, drops or repeats whole lines. */
  readonly faithful: boolean;
}

export function expandActions(text: string, expand: Expand): string {
  return text.includes('{{') ? text.replace(ACTION, expand) : text;
}

/** A copy with every key and scalar passed through `change`, and every origin through `move`. */
export function mapText(
  node: Node,
  change: (text: string, origin: Origin) => Node,
  move = (origin: Origin) => origin,
): Node {
  const origin = move(node.origin);
  if (node.type === 'list')
    return listNode(
      node.items.map((item) => mapText(item, change, move)),
      origin,
    );
  if (node.type === 'scalar') return typeof node.value === 'string' ? change(node.value, origin) : { ...node, origin };
  const entries = new Map<string, Entry>();
  for (const [name, entry] of node.entries) {
    const key = move(entry.key);
    entries.set(String(change(name, key).value), { key, node: mapText(entry.node, change, move) });
  }
  return mapNode(entries, origin);
}

/** Hides each action behind text of the same length, so that YAML can be read and offsets still hold. */
function mask(text: string): { masked: string; actions: string[]; faithful: boolean } {
  const actions: string[] = [];
  const tokens = text.replace(ACTION, (action) => {
    const index = actions.push(action) - 1;
    const digits = String.fromCharCode(DIGIT_ZERO + Math.floor(index / DIGITS), DIGIT_ZERO + (index % DIGITS));
    return `\uE000${digits}`.padEnd(action.length, '\uE001');
  });
  let faithful = true;
  const masked = tokens.replace(/^.*\uE000.*$/gm, (line) => {
    const alone = line.replace(MASK, '').trim() === '';
    return line.replace(MASK, (token, high: string, low: string) => {
      const action = actions[indexOf(high, low)] ?? '';
      const isComment = /^\{\{-? ?\/\*/.test(action);
      if (!isComment && !alone && !/\bnindent\b/.test(action)) return token;
      faithful &&= isComment;
      return ' '.repeat(token.length);
    });
  });
  return { masked, actions, faithful };
}

function indexOf(high: string, low: string): number {
  return (high.charCodeAt(0) - DIGIT_ZERO) * DIGITS + low.charCodeAt(0) - DIGIT_ZERO;
}

/** Reads a Go template as YAML without running it. An action within a line is replaced by what `expand` gives. */
export function outlineTemplate(source: Source, expand: Expand): TemplateOutline {
  const { masked, actions, faithful } = mask(source.text);
  const parsed = parseYaml({ ...source, text: masked }, 'kubectl');
  const unmask = (text: string, origin: Origin): Node => {
    const filled = text.replace(MASK, (_, high: string, low: string) => expand(actions[indexOf(high, low)] ?? ''));
    if (filled === text || /["'|>]/.test(masked.charAt(origin.start))) return scalarNode(filled, origin);
    return scalarNode(/^"(.*)"$/s.exec(filled)?.[1] ?? resolvePlain(filled, 'kubectl'), origin);
  };
  const move = (origin: Origin): Origin => ({ ...origin, source });
  const restore = (node: Node): Node => mapText(node, unmask, move);
  return {
    documents: parsed.documents.map(restore),
    earlier: new Map(
      parsed.duplicates.map(({ first, second }) => [
        second.key.start,
        { key: move(first.key), node: restore(first.node) },
      ]),
    ),
    faithful: faithful && !parsed.error,
  };
}
