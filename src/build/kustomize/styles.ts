import { type Node, type ScalarNode, scalarNode } from '../../model/node.ts';
import { rootOf } from '../../model/ref.ts';
import { isAlwaysString, resolvePlain } from '../../yaml/dialect.ts';
import { spellingOf } from '../../yaml/resolve.ts';
import { mapScalars } from '../nodes.ts';

/** Whether a string is in quotes or a block, where that is no longer how its origin spells it. */
const quoting = new WeakMap<ScalarNode, boolean>();

function isQuoted(scalar: ScalarNode): boolean {
  const { source, start } = scalar.origin;
  return typeof scalar.value === 'string' && (quoting.get(scalar) ?? /["'|>]/.test(source.text.charAt(start)));
}

function styled(scalar: ScalarNode, text: string, quoted: boolean): ScalarNode {
  const node = scalarNode(text, scalar.origin);
  quoting.set(node, quoted);
  return node;
}

/** A merge patch keeps the quotes of the value that it replaces, so `2` laid over `"1"` is the string `"2"`. */
export function overwrite(old: ScalarNode, patch: ScalarNode): ScalarNode {
  if (isQuoted(old) === isQuoted(patch)) return patch;
  if (!isQuoted(old)) return isAlwaysString(String(patch.value)) ? styled(patch, String(patch.value), false) : patch;
  return styled(patch, typeof patch.value === 'string' ? patch.value : (spellingOf(rootOf(patch)) ?? ''), true);
}

/** Patch operations are converted to JSON by the parser of kubectl, for which `yes` is a boolean. */
export function asJson(operation: Node): Node {
  return mapScalars(operation, (scalar) => {
    const value =
      typeof scalar.value === 'string' && !isQuoted(scalar) ? resolvePlain(scalar.value, 'kubectl') : scalar.value;
    return value === scalar.value ? scalar : scalarNode(value, scalar.origin);
  });
}

/** After such operations an object is written out afresh, with quotes only where they are needed. */
export function rewrittenFromJson(object: Node): Node {
  return mapScalars(object, (scalar) => {
    const { value } = scalar;
    if (typeof value !== 'string' || isQuoted(scalar) === !isWrittenPlain(value)) return scalar;
    return styled(scalar, value, !isWrittenPlain(value));
  });
}

/** Whether the tools leave a string unquoted when they write YAML. */
export function isWrittenPlain(text: string): boolean {
  return !/\n|^[\s"'[\]{}&*!|>%@`#,]|^[-?:] |: | #|[:\s]$/.test(text) && isAlwaysString(text);
}
