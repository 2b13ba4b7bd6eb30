import type { Fix } from '../../model/problem.ts';
import { isList, isMap, type Value, type ValueMap } from '../../model/value.ts';
import { formatBlock } from '../../yaml/format.ts';
import type { Field } from './field.ts';
import { readYaml } from './read-yaml.ts';
import { fix, setTo } from './run.ts';

/** What a pasted text must be. `env` is a list of variables, for which a map has one evident meaning. */
export type Shape = 'map' | 'list' | 'env';

/** A title, and the text that the author may have meant. */
type Candidate = readonly [string, string | undefined];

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

/** `a=b` lines, with or without dashes, as a map. */
function fromAssignments(text: string): ValueMap | undefined {
  const lines = text.split(/\n|,(?=\s*[\w./-]+=)/).filter((line) => line.trim());
  const pairs = lines.map((line) => /^\s*(?:- )?([\w./-]+)\s*(?:=|:(?=\S))\s*(["']?)(.*)\2\s*$/.exec(line));
  return pairs.every((pair) => pair !== null) ? Object.fromEntries(pairs.map((pair) => [pair[1], pair[3]])) : undefined;
}

function reshaped(text: string, shape: Shape): Value | undefined {
  const { value } = readYaml(text);
  const map = isMap(value) ? value : fromAssignments(text);
  if (shape === 'map') return isList(value) && value.every(isMap) ? Object.assign({}, ...value) : map;
  if (!map) return isList(value) ? value : undefined;
  const [only, ...others] = Object.values(map);
  // The author repeated the key that the template already has, such as `tolerations:`.
  if (isList(only) && !others.length) return only;
  if (shape === 'list' || 'name' in map) return [map];
  return Object.entries(map).map(([name, item]) => ({ name, value: String(item ?? '') }));
}

/** Lines up keys that stand level with, or just off, the first key of their list item. */
function realigned(text: string, shape: Shape): string {
  if (shape === 'map') return text.replace(/^ +/gm, '');
  return text.replace(/^ (?=- )/gm, '').replace(/^(?: ?| {3,4})(?=[\w"'])/gm, (margin, at: number) => {
    const opensMap = /:\s*$/.test(text.slice(0, at));
    return opensMap && margin.length > 2 ? margin : '  ';
  });
}

/** Rewrites of a text that does not fit where it is pasted, most likely first. `spelled` is its source. */
export function blockRepairs(field: Field, spelled: string, shape: Shape): Fix[] {
  const text = field.node?.value;
  if (typeof text !== 'string') return [];
  if (/^\s*(?:\[\s*\]|\{\s*\})\s*$/.test(text)) return [fix('Remove the empty field', { op: 'remove', at: field.ref })];
  const meant = reshaped(text, shape);
  const candidates: Candidate[] = [
    ['Keep the lines apart with a `|` block', unfolded(spelled)],
    ['Indent with spaces', text.replaceAll('\t', '  ')],
    ['Remove the `---` line', text.replace(/^---\n/, '')],
    [
      shape === 'map' ? 'Write it as `key: value` lines' : 'Write it as a list',
      meant === undefined ? meant : formatBlock(meant),
    ],
    ['Line up the keys', realigned(text.replaceAll('\t', '  ').replace(/^-(?=\w)/gm, '- '), shape)],
    [
      'Quote the values',
      text.replace(/(?<=^[ -]*[\w./-]+: +)(?:[*&!@%`].*|[^\s"'[{|>].*:(?: .*)?)$/gm, (value) => JSON.stringify(value)),
    ],
  ];
  return candidates.flatMap(([title, candidate]) => {
    const value = candidate === undefined || candidate === text ? undefined : readYaml(candidate).value;
    const fits = shape === 'map' ? isMap(value) : isList(value);
    return fits ? [fix(title, setTo(field, `${candidate?.trimEnd()}\n`))] : [];
  });
}
