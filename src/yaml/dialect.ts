import type { Scalar } from '../model/value.ts';

/**
 * Whose reading of YAML to follow. `kubectl` also stands for Helm, which uses the same parser.
 * `ansible` is PyYAML, which reads the text that the operators paste into their templates.
 */
export type Dialect = 'kustomize' | 'kubectl' | 'ansible';

function words(truths: string, falsehoods: string): ReadonlyMap<string, Scalar> {
  const spellings = (list: string, value: Scalar): [string, Scalar][] =>
    list
      .split(' ')
      .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
      .map((word) => [word, value]);
  return new Map([
    ['', null],
    ...spellings('null ~', null),
    ...spellings(truths, true),
    ...spellings(falsehoods, false),
  ]);
}

const WORDS: Readonly<Record<Dialect, ReadonlyMap<string, Scalar>>> = {
  kustomize: words('true', 'false'),
  kubectl: words('true yes on y', 'false no off n'),
  ansible: words('true yes on', 'false no off'),
};

const GO_NUMBER = /^[-+]?(?:0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+|(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?)$/;
const PYTHON_INTEGER = /^[-+]?(?:0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const PYTHON_FLOAT = /^(?:(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*)$/;

function numberOf(text: string): number {
  const digits = text.replace(/^[-+]|_/g, '');
  const size = /^0[0-7]+$/.test(digits)
    ? Number.parseInt(digits, 8)
    : digits.split(':').reduce((sum, part) => sum * 60 + Number(part), 0);
  return text.startsWith('-') ? 0 - size : size;
}

/** What an unquoted scalar means. */
export function resolvePlain(text: string, dialect: Dialect): Scalar {
  const word = WORDS[dialect].get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  const numeric =
    dialect === 'ansible'
      ? PYTHON_INTEGER.test(text) || PYTHON_FLOAT.test(text)
      : GO_NUMBER.test(text.replaceAll('_', ''));
  const number = numeric ? numberOf(text) : Number.NaN;
  return Number.isFinite(number) ? number : text;
}

/** Whether every dialect reads this unquoted text as the same string. Dates are left out, as some tools rewrite them. */
export function isAlwaysString(text: string): boolean {
  return (
    resolvePlain(text, 'kubectl') === text &&
    resolvePlain(text, 'ansible') === text &&
    !/^(?:\d{4}-\d\d?-\d\d?|[-+]?\.(?:inf|nan)$|=$|<<$)/i.test(text)
  );
}
