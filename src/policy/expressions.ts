import { CelError, type CelFunctions, type CelProgram, compileCel } from '../cel/index.ts';
import { splitImage } from '../kubernetes/image.ts';
import { memoizedByText } from '../model/memo.ts';
import { compareReleases } from '../model/releases.ts';
import type { Value, ValueMap } from '../model/value.ts';
import { code } from '../model/wording.ts';
import { amountOf } from '../rules/facts/workloads.ts';
import { parseYaml } from '../yaml/parse.ts';

const VARIABLES = [
  'resource',
  'spec',
  'objects',
  'containers',
  'release',
  'database',
  'cluster',
  'before',
  'path',
  'key',
  'value',
];
const FLOATING_TAGS = ['latest', 'main', 'master', 'devel', 'stable'];
const HOLE = /\{\{(.+?)\}\}(?!\})/gs;

const FUNCTIONS: CelFunctions = {
  'quantity(dyn): double': (value: Value): number => {
    const amount = amountOf(value);
    if (amount === undefined) throw new CelError('quantity() was given something that is not a quantity');
    return amount;
  },
  'compareVersions(string, string): int': (a: string, b: string): number => Math.sign(compareReleases(a, b)),
  'pinned(string): bool': (image: string): boolean => {
    const { tag = 'latest', digest } = splitImage(image);
    return digest !== undefined || !FLOATING_TAGS.includes(tag);
  },
  'yaml(string): dyn': (text: string): Value => {
    const { documents, error } = parseYaml({ file: '', text }, 'ansible');
    if (error) throw new CelError(`yaml() cannot read its text: ${error.reason}`);
    return documents[0]?.value ?? null;
  },
};

export function compileExpression(source: string): CelProgram {
  return compileCel(source, VARIABLES, FUNCTIONS);
}

/** The expressions between `{{` and `}}` in a text. */
export function expressionsIn(text: string): string[] {
  return Array.from(text.matchAll(HOLE), ([, source = '']) => source);
}

/** Evaluates the expressions of one policy, and compiles each when it is first needed. */
export class Expressions {
  private readonly programOf = memoizedByText(compileExpression);

  evaluate(source: string, bindings: ValueMap): Value {
    return this.programOf(source)(bindings);
  }

  holds(source: string, bindings: ValueMap): boolean {
    const result = this.evaluate(source, bindings);
    if (typeof result !== 'boolean') throw new CelError('The condition is neither true nor false');
    return result;
  }

  /** One line, with each result quoted, as it may be text from the repository. */
  message(template: string, bindings: ValueMap): string {
    const text = template.replace(HOLE, (_, source: string) => code(this.evaluate(source, bindings)));
    return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  }

  /** A text that is one whole `{{ }}` takes the type of its result. */
  value(template: Value, bindings: ValueMap): Value {
    if (typeof template !== 'string') return template;
    const [first] = expressionsIn(template);
    if (first !== undefined && template === `{{${first}}}`) return this.evaluate(first, bindings);
    return template.replace(HOLE, (_, source: string) => String(this.evaluate(source, bindings)));
  }
}
