import { type Node, type ScalarNode, scalarNode } from '../../model/node.ts';
import { mergeNodes } from '../kustomize/merge.ts';
import { mapScalars } from '../nodes.ts';

/** A generator's parameters, by their dotted names, such as `path.basename`. */
export type Parameters = ReadonlyMap<string, ScalarNode>;

/** A placeholder for what only Argo CD can work out. */
export const GENERATED = '<generated>';

export const normalized = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^a-z\d.-]/g, '-')
    .replace(/^[-.]+|[-.]+$/g, '');

type Operand = string | undefined;

const FUNCTIONS: ReadonlyMap<string, (operands: readonly Operand[]) => Operand> = new Map([
  ['default', ([fallback, value]: readonly Operand[]): Operand => value || fallback],
  ['or', (operands) => operands.find(Boolean)],
  ['lower', ([text]) => text?.toLowerCase()],
  ['upper', ([text]) => text?.toUpperCase()],
  ['toString', ([text]) => text],
  ['normalize', ([text]) => text && normalized(text)],
  ['base', ([text]) => text?.split('/').at(-1)],
  ['dir', ([text]) => text?.split('/').slice(0, -1).join('/')],
  ['replace', ([old = '', added = '', text]) => text?.replaceAll(old, () => added)],
  ['trimPrefix', ([prefix = '', text]) => (text?.startsWith(prefix) ? text.slice(prefix.length) : text)],
  ['trimSuffix', ([suffix = '', text]) => (suffix && text?.endsWith(suffix) ? text.slice(0, -suffix.length) : text)],
]);

/** A parameter in either syntax (`path[1]`, `.path.basename`, `index .path.segments 1`), piped through functions. */
function evaluate(expression: string, parameters: Parameters): Operand {
  const operand = (word: string): Operand => {
    if (word.startsWith('"')) return word.slice(1, -1);
    const value = parameters.get(word.replace(/^\$?\./, ''))?.value;
    return value === undefined ? undefined : String(value ?? '');
  };
  let piped: Operand[] = [];
  for (const stage of expression.match(/(?:"[^"]*"|[^|"])+/g) ?? []) {
    const [head = '', ...rest] = stage.match(/"[^"]*"|\S+/g) ?? [];
    const call = FUNCTIONS.get(head);
    if (head === 'index')
      piped = [
        operand(
          rest
            .map((word) => word.replaceAll('"', ''))
            .join('.')
            .replace(/^\.\./, '.'),
        ),
      ];
    else if (call && !stage.includes('(')) piped = [call([...rest.map(operand), ...piped])];
    else if (rest.length || piped.length) return undefined;
    else piped = [operand(head)];
  }
  return piped[0];
}

const EXPRESSION = /\{\{-?\s*([^{}]*?)\s*-?\}\}/g;
const CONTROL = /\{\{-?\s*(?:if|range|with)\b/;

export function hasControlFlow(text: string): boolean {
  return CONTROL.test(text);
}

/** Fills in every string. One that is a single parameter is blamed on where that parameter was written. */
export function fillIn(template: Node, parameters: Parameters): Node {
  return mapScalars(template, (scalar) => {
    const written = scalar.value;
    if (typeof written !== 'string' || !written.includes('{{')) return scalar;
    if (hasControlFlow(written)) return scalarNode(GENERATED, scalar.origin);
    const text = written.replace(EXPRESSION, (_, expression: string) => evaluate(expression, parameters) ?? GENERATED);
    const whole = parameters.get(/^\{\{\s*\.?([^{}\s]+)\s*\}\}$/.exec(written)?.[1] ?? '');
    return scalarNode(text, (whole ?? scalar).origin);
  });
}

export const overlaid = (node: Node, patch: Node | undefined): Node =>
  (patch?.type === 'map' && mergeNodes(node, patch, {})) || node;
