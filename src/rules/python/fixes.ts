import type { Fix } from '../../model/fix.ts';
import { fix, setTo } from '../../model/fix.ts';
import type { PythonStatement } from '../../model/rendering.ts';
import type { SyntaxNode } from '../../python/tree.ts';
import { resolve } from '../../yaml/resolve.ts';

export const CONSTANTS: ReadonlyMap<string, string> = new Map([
  ['true', 'True'],
  ['yes', 'True'],
  ['on', 'True'],
  ['off', 'False'],
  ['false', 'False'],
  ['no', 'False'],
  ['null', 'None'],
  ['none', 'None'],
]);

const literal = (text: string): string => JSON.stringify(text.trim().replace(/^[“‘](.*)[”’]$/s, '$1'));

function withConstants({ before, pasted }: PythonStatement, unknown: readonly SyntaxNode[]): string {
  return unknown.reduceRight((text, { start, text: name }) => {
    const [offset, constant] = [start - before.length, CONSTANTS.get(name.toLowerCase())];
    return constant && offset >= 0 ? text.slice(0, offset) + constant + text.slice(offset + name.length) : text;
  }, pasted);
}

/** Ways to write, in Python, what the author of a setting evidently meant. */
export function fixesFor(statement: PythonStatement, unknown: readonly SyntaxNode[]): Fix[] {
  const { from, pasted, after } = statement;
  const written = resolve(from).node.value;
  if (after || typeof written !== 'string' || written.trim() !== pasted.trim()) return [];
  const set = (title: string, value: string): Fix[] => [fix(title, setTo(from, value))];
  const corrected = withConstants(statement, unknown);
  if (corrected !== pasted) return set('Spell it as Python does', corrected);
  const bareItems = /^\s*\[([^"'()[\]{}]+)\]\s*$/
    .exec(pasted)?.[1]
    ?.split(',')
    .filter((item) => item.trim());
  if (bareItems) return set('Quote the items for Python', `[${bareItems.map(literal).join(', ')}]`);
  if (/^\s*(["'])[A-Za-z]:\\[^"']*\1\s*$/.test(pasted)) return set('Make it a raw string', `r${pasted.trim()}`);
  // Text that starts like a literal or a call is broken code, and quoting it would only hide that.
  return /^\s*(?:["'[{]|[\w.]+\(|ldap\.)/.test(pasted) ? [] : set('Quote the value for Python', literal(pasted));
}
