import type { Fix } from '../../../model/fix.ts';
import { fix, setTo } from '../../../model/fix.ts';
import { memoized } from '../../../model/memo.ts';
import type { Source } from '../../../model/node.ts';
import { isPlaceholder, UNKNOWN } from '../../../model/placeholder.ts';
import { isList, isMap, someText, type Value } from '../../../model/value.ts';
import { parseYaml } from '../../../yaml/parse.ts';
import type { Field } from '../field.ts';
import type { Run } from '../run.ts';
import { type Result, UNDEFINED } from './expression.ts';
import { expandTemplate, type Failure } from './template.ts';

/** What Ansible and Jinja define in every run, and the roles' private variables. */
const BUILT_IN =
  /^(?:_|ansible_|inventory_|role_|template_|play(?:book)?_)|^(?:lookup|query|q|now|range|dict|lipsum|cycler|joiner|namespace|undef|omit|item|vars|hostvars|groups|group_names|environment)$/;

/** Fields can name each other, so a short spec could otherwise double in size with each one. */
const MAX_GROWTH = 10_000;

const hasMarks = (text: string): boolean => /\{[{%#]/.test(text);
const isWholeExpression = (text: string): boolean => /^\s*\{\{[^{}]*\}\}\s*$/.test(text) && isPlaceholder(text);

export const holdsExpression = (value: Value | undefined): boolean => someText(value, hasMarks);

/** Whether a text in the value is no Jinja at all, whatever names are defined. */
export const holdsBrokenSyntax = (value: Value | undefined): boolean =>
  someText(value, (text) => hasMarks(text) && expandTemplate(text, () => undefined).failure !== undefined);

function variable(run: Run, name: string): Result {
  if (name === 'ansible_operator_meta') return { name: run.name, namespace: run.namespace ?? UNKNOWN };
  const field = run.field(name);
  if (field.peek !== undefined) return field.value;
  return field.written || BUILT_IN.test(name) || run.role.variables?.test(name) ? undefined : UNDEFINED;
}

const isTemplateFile = memoized((source: Source): boolean =>
  parseYaml(source, 'kubectl').documents.some(({ value }) => someText(value, isWholeExpression)),
);

/** Whether something else fills in this file's `{{ }}` before it is applied. */
function isFilledInEarlier({ run, node }: Field): boolean {
  return run.installation.build.tool === 'plain' || !node || isTemplateFile(node.origin.source);
}

interface Fault extends Failure {
  readonly field: Field;
}

function wrappedInRaw({ ref, peek }: Field): Fix[] {
  const text = String(peek);
  const raw = (part: string): string => `{% raw %}${part}{% endraw %}`;
  const isForAnsible = (part: string): boolean => /ansible_operator_meta|\{%-?\s*raw/.test(part);
  // A closing tag swallows the line break after it, so it may not end a line in the middle of the text.
  const byLine = text.replace(/\{\{.*/g, (rest) => {
    const end = rest.lastIndexOf('}}', rest.length - 3) + 2;
    const part = rest.slice(0, end);
    return end < 4 || isForAnsible(part) ? rest : raw(part) + rest.slice(end);
  });
  const whole = isForAnsible(text) ? text : raw(text.trimEnd()) + text.slice(text.trimEnd().length);
  return [byLine, whole]
    .filter((value) => value !== text)
    .map((value) => fix('Keep Ansible from expanding it', setTo(ref, value)));
}

function report({ field, offset, reason }: Fault, outcome: string, severity?: 'warning'): void {
  const message = `The operator's Ansible expands \`{{ }}\`, \`{% %}\` and \`{# #}\` in every value of the spec. Here ${reason}, so ${outcome}. To pass the text on as it is, put it between \`{% raw %}\` and \`{% endraw %}\`.`;
  field.run.report('ansible-expression', { ...field.ref, offset }, message, {
    severity,
    fixes: () => wrappedInRaw(field),
  });
}

function expanded(field: Field, faults: Fault[]): Value {
  const { peek, run } = field;
  const part = (step: string | number): Value => expanded(field.get(step), faults);
  if (isList(peek)) return peek.map((_, index) => part(index));
  if (isMap(peek)) return Object.fromEntries(Object.keys(peek).map((key) => [key, part(key)]));
  if (typeof peek !== 'string' || !hasMarks(peek) || isWholeExpression(peek)) return peek ?? null;
  const { text, failure } = expandTemplate(peek, (name) => variable(run, name));
  if (failure && !isFilledInEarlier(field)) faults.push({ ...failure, field });
  return text.length > peek.length + MAX_GROWTH ? UNKNOWN : text;
}

/** The field with every `{{ }}` in it expanded, as Ansible does when a task reads it. */
export function expandField(field: Field, dropsOnUndefinedName: boolean): Field {
  const { run } = field;
  const faults: Fault[] = [];
  const value = expanded(field, faults);
  if (dropsOnUndefinedName && faults[0]?.isUndefinedName) {
    for (const fault of faults) report(fault, `the operator drops all of ${field.label} without a word`, 'warning');
    return field.holding(undefined);
  }
  run.atEnd(() => {
    for (const fault of faults) {
      if (run.isUsed(field)) report(fault, 'the rollout stops');
      else report(fault, 'the rollout will stop once the operator reads this field', 'warning');
    }
  });
  return field.holding(value);
}
