import type { Fix } from '../model/fix.ts';
import { fix, removal, setTo } from '../model/fix.ts';
import type { RaisedProblem } from '../model/problem.ts';
import type { Ref } from '../model/ref.ts';
import { isList, isMap, type Value } from '../model/value.ts';
import { code, listed } from '../model/wording.ts';
import { type Context, fieldName, lastKey, REFUSED, SCHEMA_RULE } from './context.ts';
import { isQuantity, valueMeant } from './intent.ts';
import { propertyOf, type Schema } from './schemas.ts';
import type { WrongValue } from './screening.ts';
import { embeddedShape } from './yaml-text.ts';

const TYPE_WORDS: Readonly<Record<string, string>> = {
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'a boolean',
  array: 'a list',
  object: 'a map',
};

function typeWord(value: Value): string {
  return value === null ? 'empty' : (TYPE_WORDS[isList(value) ? 'array' : typeof value] ?? '');
}

/** Each allowed word once, though most are allowed in two spellings. */
function choices(schema: Schema): string {
  const words = schema.enum?.map(String) ?? [];
  const distinct = words.filter(
    (word, index) => words.findIndex((other) => other.toLowerCase() === word.toLowerCase()) === index,
  );
  return listed(distinct.map(code), 'or');
}

function formOf(schema: Schema): string {
  if (isQuantity(schema)) return 'be a quantity such as `500m` or `2Gi`';
  const isSecretName = schema.pattern?.startsWith('^[a-zA-Z0-9][-a-zA-Z0-9]{0,253}');
  return isSecretName
    ? "be a Secret's name of two or more letters, digits and dashes"
    : `match ${code(schema.pattern)}`;
}

function demand({ schema, keyword, value }: WrongValue): string {
  if (schema.enum)
    return `must be ${choices(schema)}, and is ${typeof value === 'string' ? code(value) : typeWord(value)}`;
  if (keyword === 'uniqueBy')
    return `must not have two items with the same ${listed(schema.uniqueBy?.map(code) ?? [])}`;
  if (keyword === 'minimum') return `must be at least ${schema.minimum}, and is ${code(value)}`;
  if (keyword === 'maximum') return `must be at most ${schema.maximum}, and is ${code(value)}`;
  if (keyword === 'maxLength') return `must be at most ${schema.maxLength} characters long`;
  if (keyword === 'pattern') {
    return `must ${formOf(schema)}, and is ${code(value)}`;
  }
  const wanted = [schema.type ?? []].flat().map((type) => TYPE_WORDS[type] ?? type);
  const isFraction = typeof value === 'number' && wanted.includes('a whole number');
  return `must be ${listed(wanted, 'or')}, and is ${isFraction ? code(value) : typeWord(value)}`;
}

/** A short imperative. It never quotes a string or a structure, which may hold a credential. */
function remedy({ value, schema, path }: WrongValue, meant: Value): string {
  if (typeof meant === 'object') return isList(meant) ? 'Write it as a list' : 'Write it as a map';
  if (typeof meant !== 'string') return `Write ${code(meant)}${typeof value === 'string' ? ', without quotes' : ''}`;
  if (schema.enum || (typeof value === 'string' && schema.pattern)) return `Write ${code(meant)}`;
  if (typeof value === 'boolean' && meant !== String(value)) return `Write ${code(`"${meant}"`)}`;
  if (typeof value === 'number' && /i$/.test(meant)) return `Give it a unit, as in ${code(meant)}`;
  if (typeof value !== 'object') return 'Quote the value';
  return embeddedShape(lastKey(path))
    ? 'Put `|` after the key, so that the YAML below it becomes text'
    : 'Write only the text';
}

/** Another field of the same map that allows this word, as `service_type` does `NodePort`. */
function fieldAllowing({ scope, value, schema }: WrongValue): string | undefined {
  if (!scope || !schema.enum) return undefined;
  const [only, ...others] = Object.keys(scope.schema.properties ?? {}).filter((name) =>
    propertyOf(scope.schema, name)?.enum?.includes(value),
  );
  return others.length ? undefined : only;
}

function bestFix(wrong: WrongValue, at: Ref): { advice: string; evident?: Fix } {
  const { value, schema, scope, path } = wrong;
  const isEmpty = value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
  if (isEmpty) return { advice: 'Remove it.', evident: fix('Remove the empty value', removal(at)) };
  const other = fieldAllowing(wrong);
  if (other) {
    const advice = `That is a value of ${code(other)}.`;
    const existing = scope?.value[other];
    if (existing === undefined) {
      return { advice, evident: fix(`Set ${code(other)} instead`, { op: 'rename', at, to: other }) };
    }
    const isRepeat = String(existing).toLowerCase() === String(value).toLowerCase();
    return { advice, evident: isRepeat ? fix('Remove the field', removal(at)) : undefined };
  }
  const meant = wrong.keyword === 'uniqueBy' ? undefined : valueMeant(value, schema, at, lastKey(path));
  if (meant === undefined) return { advice: isMap(value) && schema.type === 'string' ? 'Check its indentation.' : '' };
  const title = remedy(wrong, meant);
  return {
    advice: `${title}.`,
    evident: fix(title.replace(/, so that.*/, ''), setTo(at, meant)),
  };
}

/** For the one CPU field in which the operator cannot read a fraction, even as text. */
function inMillicores({ path, value }: WrongValue, at: Ref): Fix[] {
  if (lastKey(path) !== 'cpu' || typeof value !== 'number') return [];
  return [fix('Write it in millicores', setTo(at, `${Math.round(value * 1000)}m`))];
}

export function wrongValueProblem(wrong: WrongValue, { root, release }: Context): RaisedProblem {
  const at = { root, path: wrong.path };
  const { advice, evident } = bestFix(wrong, at);
  return {
    rule: SCHEMA_RULE.value,
    message: `In operator ${release}, ${fieldName(wrong.path)} ${demand(wrong)}. ${REFUSED}. ${advice}`.trim(),
    at,
    fixes: () => (evident ? [evident, ...inMillicores(wrong, at)] : []),
  };
}
