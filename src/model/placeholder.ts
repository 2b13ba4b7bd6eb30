import { someText, type Value } from './value.ts';

/** Stands for a value that only the real deployment knows. It is a placeholder to every later check. */
export const UNKNOWN = '<unknown>';

/** `${X}`, `<path:...>`, `<SOME_NAME>` and `ENC[...]`, anywhere in a text. */
const EMBEDDED = /\$\{[A-Za-z_][^{}\n]*\}|\$[A-Z][A-Z0-9_]+\b|<path:[^<>\n]+>|<[A-Za-z][\w -]*>|\bENC\[/;
/** `$x` and `{{ x }}` stand for a value only when they are all of it. */
const WHOLE = /^\s*(?:\$[A-Za-z_]\w*|\{\{(?!\s*ansible_operator_meta\b)[^{}]*\}\})\s*$/;
/** The tokens of other pipelines, as a whole value: `__X__`, `$(x)`, `#{x}#`, `${{ x }}`, `%X%`, `@@x@@` and `((x))`. */
const TOKEN =
  /^(?:__[A-Z]\w*__|\$\([A-Za-z_][\w.]*\)|#\{[\w.]+\}#?|\$\{\{[^{}]*\}\}|%+[A-Z]\w*%+|@@\w+@@|\(\([\w.-]+\)\))$/;
/** `[x]`, alone or as part of a name. A field path, such as `metadata.labels[app]`, is none. */
const BRACKETED = /^(?!metadata\.(?:labels|annotations)\[)[\w.-]*(?:\[[A-Za-z_][\w.-]*\][\w.-]*)+$/;
const FORMS = [EMBEDDED, WHOLE, TOKEN, BRACKETED];

/** Whether something fills in or decrypts this text before it is applied, so that its real value is unknown. */
export function isPlaceholder(value: Value | undefined): boolean {
  return typeof value === 'string' && /[$<[{]|^[_%@(]/.test(value) && FORMS.some((form) => form.test(value));
}

/** Whether `{{ }}` or `{% %}` occurs. Only in a file that no build lists does that make the value a placeholder. */
export function hasTemplateMarks(value: Value | undefined): boolean {
  return typeof value === 'string' && /\{\{|\{%/.test(value);
}

export function holdsPlaceholder(value: Value | undefined): boolean {
  return someText(value, isPlaceholder);
}

/** Marks that scripts replace, beyond the usual placeholders: `SECRET_NAME`, `__name__`, `%name%`, `#{name}#`. */
export const TO_FILL_IN = /[A-Z]{2}_[A-Z]{2}|__\w+__|([%@])[\w.-]+\1|[#$][{(]|\[[\w.-]+\]/;
