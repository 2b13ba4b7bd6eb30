import type { Fix } from '../model/fix.ts';
import { fix } from '../model/fix.ts';
import type { Origin } from '../model/node.ts';
import { offsetOfLine, positionOf } from '../yaml/lines.ts';
import { parseYaml } from '../yaml/parse.ts';

interface Repair {
  readonly title: string;
  /** The corrected line, given the line and the nearest one above it that has content. */
  rewrite(line: string, above: string): string;
}

const indentOf = (line: string): string => /^ *(?:- +)?/.exec(line)?.[0].replace('-', ' ') ?? '';

const UNCLOSED_QUOTE = /^([^"'#]*: +(["'])[^"'#]*?)\s*$/;

const REPAIRS: readonly Repair[] = [
  {
    title: 'Indent with spaces',
    rewrite: (line, above) => line.replace(/^ *\t\s*/, `${indentOf(above)}${/:\s*$/.test(above) ? '  ' : ''}`),
  },
  { title: 'Add a space after the colon', rewrite: (line) => line.replace(/^(\s*(?:- )?[\w./-]+):(?=[^\s/])/, '$1: ') },
  { title: 'Close the quote', rewrite: (line) => line.replace(UNCLOSED_QUOTE, '$1$2') },
  {
    title: 'Quote the value',
    rewrite: (line) =>
      line.replace(
        /^(\s*(?:- )?[\w./-]+: +)([*@`%][^#]*?|[^\s"'[{|>][^#]*?: [^#]*?)(\s+#.*|\s*)$/,
        (_, key, value, rest) => `${key}'${value.replaceAll("'", "''")}'${rest}`,
      ),
  },
  {
    title: 'Align the line with the one above',
    // One column off is a slip. Two could as well be meant for another level.
    rewrite: (line, above) => {
      const off = Math.abs(line.search(/\S/) - indentOf(above).length);
      return off === 1 && !/^\s*- /.test(line) && !/:\s*$/.test(above) ? indentOf(above) + line.trimStart() : line;
    },
  },
];

/** One-line corrections, on or beside the line that the parser stopped at, after which the text parses. */
export function syntaxRepairs({ source, start }: Origin): Fix[] {
  const lines = source.text.split('\n');
  const stopped = positionOf(source, start).line;
  // An open quote runs on, so the parser stops far below it.
  const suspects = new Set([
    stopped,
    stopped + 1,
    stopped - 1,
    lines.findIndex((line) => UNCLOSED_QUOTE.test(line)) + 1,
  ]);
  return REPAIRS.flatMap(({ title, rewrite }) =>
    [...suspects].flatMap((number): Fix[] => {
      const line = lines[number - 1] ?? '';
      const above = lines.slice(0, Math.max(0, number - 1)).findLast((each) => /^\s*[^\s#]/.test(each)) ?? '';
      const text = rewrite(line, above);
      if (text === line || !line.trim()) return [];
      if (parseYaml({ ...source, text: lines.with(number - 1, text).join('\n') }, 'kubectl').error) return [];
      const from = offsetOfLine(source, number);
      return [fix(title, { op: 'splice', origin: { source, start: from, end: from + line.length }, text })];
    }),
  );
}
