import type { Fix } from '../model/fix.ts';
import { fix } from '../model/fix.ts';
import type { Origin } from '../model/node.ts';
import type { RaisedProblem } from '../model/problem.ts';
import { pointAt } from '../model/ref.ts';
import { code } from '../model/wording.ts';
import type { Dialect } from '../yaml/dialect.ts';
import { lineEnd, lineStart } from '../yaml/lines.ts';
import type { DuplicateKey, ParsedYaml } from '../yaml/parse.ts';
import { locationOf } from '../yaml/source.ts';
import { NOTHING, notChecked, type Output } from './output.ts';
import { syntaxRepairs } from './syntax-repairs.ts';

/** A directive or expression that starts a line or a value, which no manifest that is applied as it stands has. */
const TEMPLATE_LINE =
  /^[ \t]*(?:- )?(?:\{[{%#]|%\{|<%|\$\{|\$[A-Z_]+$|#@ )|: +(?:\{[{%]|<%|\[\[ |\[[\w.-]+\][\w./:-]|[@%]+[A-Z_]+[@%])/m;
const TEMPLATE_MARK = /\{\{|\{%|%\{|<%|\$\{/;

/** The lines that have content, from two above the fault to two below it. */
function linesAround({ source, start }: Origin): string[] {
  const first = lineStart(source.text, start);
  const linesOf = (text: string): string[] => text.match(/^[ \t]*[^\s#].*/gm) ?? [];
  const [line = '', ...below] = linesOf(source.text.slice(first)).slice(0, 3);
  return [line, ...linesOf(source.text.slice(0, first)).slice(-2), ...below];
}

/** A file that a kustomization lists is seldom a template, so there the marks must stand beside the fault. */
function isTemplate(fault: Origin, dialect: Dialect): boolean {
  const lines = linesAround(fault);
  return (
    TEMPLATE_MARK.test(lines[0] ?? '') ||
    TEMPLATE_LINE.test(dialect === 'kustomize' ? lines.join('\n') : fault.source.text)
  );
}

/** Removes the whole lines of the entry that is overridden, or of its repetition. */
function withoutRepetition({ first, second }: DuplicateKey): Fix[] {
  if (JSON.stringify(first.node.value) !== JSON.stringify(second.node.value)) return [];
  const { source, start: keyStart } = second.key;
  const last = lineEnd(source.text, Math.max(keyStart, second.node.origin.end - 1));
  const origin = { source, start: lineStart(source.text, keyStart), end: Math.min(last + 1, source.text.length) };
  return [fix('Remove the repeated key', { op: 'splice', origin, text: '' })];
}

function duplicateProblem(duplicate: DuplicateKey, dialect: Dialect): RaisedProblem {
  const outcome =
    dialect === 'kustomize'
      ? 'Kustomize refuses such a file, so nothing in this build is applied.'
      : 'The earlier value is silently dropped.';
  return {
    rule: 'duplicate-key',
    message: `${code(duplicate.name)} is already set on line ${locationOf(duplicate.first.key).line}. ${outcome} Keep one of the two, or merge them.`,
    at: pointAt(duplicate.second.key),
    severity: dialect === 'kustomize' ? 'error' : 'warning',
    variant: duplicate.name,
    fixes: () => withoutRepetition(duplicate),
  };
}

/** What is wrong with a YAML text as such. `dialect` says whose rule on repeated keys applies. */
export function syntaxFaults({ source, error, duplicates }: ParsedYaml, dialect: Dialect): Output {
  if (source.text.includes('\0')) return notChecked(source.file, 'it is not UTF-8 text');
  if (!error) {
    return duplicates.length
      ? { ...NOTHING, problems: duplicates.map((duplicate) => duplicateProblem(duplicate, dialect)) }
      : NOTHING;
  }
  if (isTemplate(error.origin, dialect)) {
    return notChecked(source.file, 'it is a text template, and becomes YAML only when it is filled in');
  }
  const problem: RaisedProblem = {
    rule: 'yaml-syntax',
    message: `This is not valid YAML: ${error.reason}. Nothing in the file can be applied until that is corrected.`,
    at: pointAt(error.origin),
    fixes: () => syntaxRepairs(error.origin),
  };
  return { ...notChecked(source.file, 'it is not valid YAML'), problems: [problem] };
}
