import { reshaped } from '../../catalogue/reshape.ts';
import { inBlockStyle, plainYamlText, type Shape } from '../../catalogue/yaml-text.ts';
import type { Fix } from '../../model/fix.ts';
import { fix, removal, setTo } from '../../model/fix.ts';
import { isList, isMap, type Value } from '../../model/value.ts';
import type { Field } from './field.ts';
import { readYaml } from './read-yaml.ts';

/** A title, and the text that the author may have meant. */
type Candidate = readonly [string, string | undefined];

/** A key in the middle of a line that is surely one: it has a prefix, as annotations do, or is a variable's. */
const RUN_ON_KEY = /(?<=\S)(?:,? |\\n)(?=(?:[\w.-]+\/[\w.-]+|value|- name): )/g;

/** Some repairs look back from each place in the text, which a long one would make slow. */
const MAX_REPAIRED_LENGTH = 10_000;

export const fits = (value: Value | undefined, shape: Shape): boolean =>
  shape === 'map' ? isMap(value) : isList(value);

/** The lines as they stand in the file, before a `>` block or a quoted value joined them. */
function unfolded(spelled: string): string | undefined {
  const [first = '', ...rest] = spelled.trimEnd().split('\n');
  if (!rest.length || first.startsWith('|')) return undefined;
  const margin = Math.min(...rest.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  const later = rest.map((line) => line.slice(margin));
  if (first.startsWith('>')) return later.join('\n');
  const text = [first, ...later].join('\n');
  if (first.startsWith("'")) return text.slice(1, -1).replaceAll("''", "'");
  return first.startsWith('"') ? text.slice(1, -1).replaceAll('\\"', '"') : text;
}

/** Makes list items of keys that lack their dash. A key that comes again starts the next item. */
function dashed(text: string): string {
  const seen = new Set<string>();
  return text.replace(/^(?=.)(?:(\w+)(?=:))?/gm, (_, key: string | undefined) => {
    if (!key) return seen.size ? '  ' : '';
    if (seen.has(key)) seen.clear();
    return `${seen.add(key).size === 1 ? '-' : ' '} ${key}`;
  });
}

function inShape(field: Field, text: string, shape: Shape): string | undefined {
  const { value } = readYaml(text);
  const meant = reshaped(isMap(value) || isList(value) ? value : text, field.ref, shape);
  // Working on the text keeps its comments, and the keys that a map would lose by standing twice.
  if (isMap(value) && isList(meant) && meant[0] === value) {
    const margin = /^ *(?=\w)/m.exec(text)?.[0] ?? '';
    return dashed(text.replace(new RegExp(`^${margin}`, 'gm'), ''));
  }
  return meant === undefined ? undefined : plainYamlText(meant, shape);
}

/** Lines up keys that stand level with, or just off, the first key of their list item. */
function realigned(text: string, shape: Shape): string {
  if (shape === 'map') return text.replace(/^ +/gm, '');
  return text
    .replace(/^-(?=\w)/gm, '- ')
    .replace(/^ (?=- )/gm, '')
    .replace(/^(?: ?| {3,4})(?=[\w"'])/gm, (margin, at: number, whole: string) => {
      const opensMap = /:\s*$/.test(whole.slice(0, at));
      return opensMap && margin.length > 2 ? margin : '  ';
    });
}

/** Mends `key=value`, `key:value`, and the comma that JSON puts after a pair. */
function repunctuated(text: string): string {
  return text.replace(/^([ -]*[\w./-]+)(?: ?= ?|:(?=[^\s/]))/gm, '$1: ').replace(/(?<=["']),$/gm, '');
}

/** Rewrites of a text that does not fit where it is pasted, most likely first. `spelled` is its source. */
export function blockRepairs(field: Field, spelled: string, shape: Shape): Fix[] {
  const text = field.node?.value;
  if (typeof text !== 'string' || text.length > MAX_REPAIRED_LENGTH) return [];
  if (/^\s*(?:\[\s*\]|\{\s*\})\s*$/.test(text)) return [fix('Remove the empty field', removal(field.ref))];
  const lines = unfolded(spelled) ?? text.replace(RUN_ON_KEY, '\n');
  const spaced = lines.replaceAll('\t', '  ');
  const candidates: Candidate[] = [
    ['Keep the lines apart with a `|` block', lines],
    ['Indent with spaces', spaced],
    ['Remove the `---` line', lines.replace(/^---\n/, '')],
    [shape === 'map' ? 'Write it as `key: value` lines' : 'Write it as a list', inShape(field, text, shape)],
    ['Line up the keys', realigned(spaced, shape)],
    ['Write each pair as `key: value`', repunctuated(lines)],
    [
      'Quote the values',
      lines.replace(/(?<=^[ -]*[\w./-]+: +)(?:[*&!@%`].*|[^\s"'[{|>].*:(?: .*)?)$/gm, (value) => JSON.stringify(value)),
    ],
  ];
  return candidates.flatMap(([title, candidate]) => {
    if (candidate === undefined || candidate === text || !fits(readYaml(candidate).value, shape)) return [];
    // Once the text can be read, a bare `true` or `600` in it would be the next fault.
    const forms = new Set(
      [candidate, inBlockStyle(candidate, shape) ?? candidate].map((each) => `${each.trimEnd()}\n`),
    );
    return [...forms].map((form) => fix(title, setTo(field.ref, form)));
  });
}
