import { type Names, namesIn } from './names.ts';
import { syntaxFault } from './syntax.ts';
import { syntaxNodes } from './tree.ts';

export interface Analysis extends Names {
  /** Why Python would refuse the text. */
  readonly fault?: string;
}

/** `NAME = ` and a literal with nothing special in it. Most statements are such, and need no parser. */
const EVIDENTLY_VALID = /^(?<name>[A-Z][A-Z0-9_]*) = (?:"[ !#-[\]-~]*"|'[ -&(-[\]-~]*'|-?[1-9]\d*|0|True|False|None)$/;

/** Reads Python statements without running them. */
export function analyse(source: string): Analysis {
  const name = EVIDENTLY_VALID.exec(source)?.groups?.name;
  if (name) return { read: [], defined: [name] };
  // The parser refuses a float such as `30.`. Another number of the same length keeps every offset.
  const parsable = source.replace(/(?<![\w.\\])\d(?:_?\d)*\.(?![\w.])/g, (float) => '1'.repeat(float.length));
  const nodes = syntaxNodes(`${parsable}\n`);
  const fault = syntaxFault(nodes) ?? (/^[^#\n]*\\$/.test(source) ? 'it ends with a backslash' : undefined);
  // A broken value should not also make its setting look undefined to later ones.
  return fault ? { fault, read: [], defined: /^\w+/.exec(source) ?? [] } : namesIn(nodes);
}
