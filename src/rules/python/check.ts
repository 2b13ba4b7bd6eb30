import { fix, setTo } from '../../model/fix.ts';
import { hasTemplateMarks, isPlaceholder } from '../../model/placeholder.ts';
import type { Problem } from '../../model/problem.ts';
import type { Ref } from '../../model/ref.ts';
import { below, parentOf } from '../../model/ref.ts';
import type { PythonStatement } from '../../model/rendering.ts';
import type { Evaluation } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { analyse } from '../../python/analyse.ts';
import { isBuiltIn } from '../../python/names.ts';
import type { SyntaxNode } from '../../python/tree.ts';
import { CONSTANTS, fixesFor } from './fixes.ts';
import { firstImportedIn, isPredefined, mayBeSetting } from './scope.ts';
import { statementsOf } from './statements.ts';

const OUTCOME = 'AWX crashes as it starts.';

/** The `setting` beside a `value`. */
function nameRef({ from }: PythonStatement): Ref | undefined {
  return from.path.at(-1) === 'value' ? below(parentOf(from), 'setting') : undefined;
}

/** A value that the operator itself puts between quotes, such as a password. It is never repeated in the message. */
function quotedProblem({ file, pasted, after, from }: PythonStatement, isBroken: boolean, lead: string): Problem[] {
  const context = `${lead} this value between ${after.startsWith('"') ? 'double' : 'single'} quotes in ${file}, with no escaping.`;
  const remedy = 'Choose a value without quotes, backslashes or line breaks.';
  if (isBroken) {
    const cause = pasted.endsWith('\n')
      ? 'Its final line break, which `echo` and `|` add,'
      : 'A quote, backslash or line break in it';
    return [{ at: from, message: `${context} ${cause} makes the file invalid Python, and ${OUTCOME} ${remedy}` }];
  }
  if (!/\\[\\'"abfnrtvxuUN0-7]/.test(pasted)) return [];
  const message = `${context} Python reads a backslash in it as an escape, so AWX uses a different value. ${remedy}`;
  return [{ at: from, severity: 'warning', message }];
}

function syntaxProblem(statement: PythonStatement, fault: string, lead: string): Problem {
  const { file, before, from } = statement;
  const name = nameRef(statement);
  if (name && analyse(`${before}None`).fault) {
    const value = before
      .replace(/(?<![\s:=])[\s:=]+$/, '')
      .replace(/[\s-]+/g, '_')
      .toUpperCase();
    return {
      at: name,
      fixes: () => [fix(`Write ${code(value)}`, setTo(name, value))],
      message: `${lead} this name into ${file} as Python code, and it is not a valid name. ${OUTCOME} Use capitals, digits and underscores.`,
    };
  }
  const advice = `Text needs quotes of its own inside YAML's, as in \`value: '"text"'\`.`;
  return {
    at: from,
    message: `${lead} this value into ${file} as Python code, where ${fault}. ${OUTCOME} ${advice}`,
    fixes: () => fixesFor(statement, []),
  };
}

function adviceOn(name: string): string {
  const [constant, release] = [CONSTANTS.get(name.toLowerCase()), firstImportedIn(name)];
  if (constant) return `Python spells it ${code(constant)}.`;
  if (release) return `The operator imports it from ${release} on, so upgrade.`;
  return `If it is meant as text, give it quotes of its own inside YAML's, as in \`value: '"text"'\`.`;
}

function nameProblem(statement: PythonStatement, unknown: readonly SyntaxNode[], lead: string): Problem[] {
  const { file, from, pasted } = statement;
  const certain = unknown.find(({ text }) => !mayBeSetting(text));
  const name = (certain ?? unknown.find(({ text }) => text === pasted.trim()))?.text;
  if (!name) return [];
  const consequence = certain
    ? `an undefined variable. ${OUTCOME}`
    : `a variable. Unless AWX has a setting of that name, ${OUTCOME}`;
  return [
    {
      at: from,
      severity: certain ? 'error' : 'warning',
      message: `${lead} this value into ${file} as Python code, where ${code(name)} is ${consequence} ${adviceOn(name)}`,
      fixes: () => (certain ? fixesFor(statement, unknown) : []),
    },
  ];
}

/** The one log level that is also a variable in AWX's settings. */
function levelProblem(statement: PythonStatement, lead: string): Problem {
  return {
    at: statement.from,
    severity: 'warning',
    message: `${lead} this value into ${statement.file} as Python code, where \`DEBUG\` is Django's true-or-false setting and not a log level. ${adviceOn('DEBUG')}`,
    fixes: () => fixesFor(statement, []),
  };
}

export function checkPython(evaluation: Evaluation): Problem[] {
  const { version } = evaluation.installation.release;
  const lead = `Operator ${version} pastes`;
  const defined = new Set<string>();
  return statementsOf(evaluation).flatMap((statement) => {
    const { before, pasted, after } = statement;
    const analysis = analyse(before + pasted + after);
    const isKnown = (name: string): boolean =>
      defined.has(name) || defined.has('*') || isBuiltIn(name) || isPredefined(name, version);
    const unknown = analysis.read.filter(({ text }) => !isKnown(text));
    for (const name of analysis.defined) defined.add(name);
    if (isPlaceholder(before) || hasTemplateMarks(before)) return [];
    if (/^["']/.test(after)) return quotedProblem(statement, Boolean(analysis.fault || unknown.length), lead);
    if (pasted.trim() === 'DEBUG' && /LEVEL\b/.test(before)) return [levelProblem(statement, lead)];
    return analysis.fault ? [syntaxProblem(statement, analysis.fault, lead)] : nameProblem(statement, unknown, lead);
  });
}

/** Django reads only upper-case names. A lower-case one is fine as a variable for a later setting. */
export function checkSettingCase(evaluation: Evaluation): Problem[] {
  const statements = statementsOf(evaluation);
  return statements.flatMap((statement) => {
    const [at, name] = [nameRef(statement), /^(\w*[a-z]\w*) = $/.exec(statement.before)?.[1]];
    if (!at || !name || statements.some((other) => other !== statement && (other.before + other.pasted).includes(name)))
      return [];
    const value = name.toUpperCase();
    const message = `AWX reads only settings whose names are in capitals, so ${code(name)} has no effect. Write ${code(value)}.`;
    return [{ at, message, fixes: () => [fix('Write the name in capitals', setTo(at, value))] }];
  });
}
