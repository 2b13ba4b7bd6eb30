import type { Source } from '../../../model/node.ts';
import { isPlaceholder } from '../../../model/placeholder.ts';
import { isList, isMap, type Value } from '../../../model/value.ts';
import { parseYaml } from '../../../yaml/parse.ts';
import { Field, UNKNOWN } from '../field.ts';
import type { Run } from '../run.ts';
import { type Result, Undefined } from './expression.ts';
import { expandTemplate, type Failure } from './template.ts';

/** What Ansible and Jinja define in every run, and the roles' private variables. */
const BUILT_IN =
  /^(?:_|ansible_|inventory_|role_|template_|play(?:book)?_)|^(?:lookup|query|q|now|range|dict|lipsum|cycler|joiner|namespace|undef|omit|item|vars|hostvars|groups|group_names|environment)$/;

function someText(value: Value | undefined, test: (text: string) => boolean): boolean {
  if (typeof value === 'string') return test(value);
  if (isList(value)) return value.some((item) => someText(item, test));
  return isMap(value) && Object.values(value).some((item) => someText(item, test));
}

const hasMarks = (text: string): boolean => /\{[{%#]/.test(text);
const isWholeExpression = (text: string): boolean => /^\s*\{\{[^{}]*\}\}\s*$/.test(text) && isPlaceholder(text);

function variable(run: Run, name: string): Result {
  if (name === 'ansible_operator_meta') return { name: run.name, namespace: run.namespace ?? UNKNOWN };
  const field = run.field(name);
  if (field.peek !== undefined) return field.value;
  return field.written || BUILT_IN.test(name) || run.role.variables?.test(name) ? undefined : new Undefined(name);
}

const templateFiles = new WeakMap<Source, boolean>();

/** Whether something else fills in this file's `{{ }}` before it is applied. */
function isFilledInEarlier({ run, node }: Field): boolean {
  if (run.installation.build.tool === 'plain' || !node) return true;
  const { source } = node.origin;
  let verdict = templateFiles.get(source);
  if (verdict === undefined) {
    verdict = parseYaml(source, 'kubectl').documents.some(({ value }) => someText(value, isWholeExpression));
    templateFiles.set(source, verdict);
  }
  return verdict;
}

function reportFailure(field: Field, text: string, { offset, reason }: Failure): void {
  const message = `The operator's Ansible expands \`{{ }}\`, \`{% %}\` and \`{# #}\` in every value of the spec. Here ${reason}, so the value never arrives. To pass the text on as it is, put it between \`{% raw %}\` and \`{% endraw %}\`.`;
  const body = text.trimEnd();
  const value = `{% raw %}${body}{% endraw %}${text.slice(body.length)}`;
  // Wrapping everything would also switch off the expressions that are meant for Ansible.
  const evident = !/ansible_operator_meta|\{%-?\s*raw/.test(text);
  const fixes = evident
    ? [{ title: 'Keep Ansible from expanding it', changes: [{ op: 'set', at: field.ref, value } as const] }]
    : [];
  field.run.report('ansible-expression', { ...field.ref, offset }, message, { fixes: () => fixes });
}

function expanded(field: Field): Value {
  const { peek, run } = field;
  if (isList(peek)) return peek.map((_, index) => expanded(field.get(index)));
  if (isMap(peek)) return Object.fromEntries(Object.keys(peek).map((key) => [key, expanded(field.get(key))]));
  if (typeof peek !== 'string' || !hasMarks(peek) || isWholeExpression(peek)) return peek ?? null;
  const { text, failure } = expandTemplate(peek, (name) => variable(run, name));
  if (failure && !isFilledInEarlier(field)) reportFailure(field, peek, failure);
  // Fields can name each other, so a short spec could otherwise double in size with each one.
  return text.length > peek.length + MAX_GROWTH ? UNKNOWN : text;
}

const MAX_GROWTH = 10_000;

/** The field with every `{{ }}` in it expanded, as Ansible does when a task reads it. */
export function expandField(field: Field): Field {
  return someText(field.peek, hasMarks) ? new Field(field.run, field.ref, expanded(field)) : field;
}
