import type { Shape } from '../../catalogue/yaml-text.ts';
import type { Ref } from '../../model/ref.ts';
import { below } from '../../model/ref.ts';
import { isList, isMap, listAt, mapAt, type Value, valueAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { indented } from '../../yaml/format.ts';
import { parseEmbedded } from '../../yaml/parse.ts';
import { blockRepairs, fits } from './block-repairs.ts';
import { reportDates } from './dates.ts';
import { type Draft, Linked } from './draft.ts';
import type { Field } from './field.ts';
import { type Reading, readYaml } from './read-yaml.ts';

// The ways in which a template takes in several lines of text. An empty field adds nothing.

const EXPECTED: Readonly<Record<Shape, string>> = {
  map: 'one `key: value` on each line',
  list: 'a list, in which each item starts with `- `',
  env: 'a list of items, each with `- name:` and `value:`',
};

/** Text that starts at the margin, in block style, and means the same wherever it is indented to. */
const SELF_CONTAINED = /^(?:#.*\n|\n)*(?:- |[\w"'])/;
const DEPENDS_ON_PLACE = /^(?:---|\.\.\.|%)|[|>][-+\d]*$|\r/m;
/** Keys that stand as deep as those of a list item, or of a map within one. */
const CONTINUES_ITEM = /^\n*(?: {2})+\w/;
const OWN_KEY = 'the-operators-own';

function readInPlace(text: string, shape: Shape, appended: boolean): Reading {
  const own = appended ? `    ${shape === 'map' ? '' : '- '}${OWN_KEY}: 'line'\n` : '';
  const reading = readYaml(`outer:\n  key:\n${own}${indented(text, 4)}\n  next: 'line'\n`);
  if (reading.error !== undefined) return reading;
  const value = valueAt(reading.value, ['outer', 'key']) ?? null;
  if (!appended) return { value };
  if (isList(value)) return { value: value.slice(1) };
  const { [OWN_KEY]: _own, ...added } = mapAt(value, []);
  return { value: added };
}

function reportUnfit(field: Field, shape: Shape, at: Ref, cause: string, appended: boolean): void {
  const { run, node } = field;
  const style = node?.origin.source.text.charAt(node.origin.start);
  const folds =
    style !== '|' &&
    spelling(field)
      .split('\n')
      .filter((line) => line.trim()).length > (style === '>' ? 2 : 1);
  const advice = folds
    ? 'YAML joins the lines of this value into one, so start it with `|` to keep them apart.'
    : `Write ${EXPECTED[shape]}.`;
  const place = appended ? ', below lines of its own' : '';
  const message = (object: string): string =>
    `Operator ${run.release} pastes this text into ${object} as YAML${place}, where ${cause}. The rollout stops there. ${advice}`;
  run.reportInObject('pasted-yaml', at, message, { fixes: () => blockRepairs(field, spelling(field), shape) });
}

function spelling({ node }: Field): string {
  return node ? node.origin.source.text.slice(node.origin.start, node.origin.end) : '';
}

function reportDuplicates({ run, ref }: Field, alone: ReturnType<typeof parseEmbedded> | undefined): void {
  for (const { name, first } of alone?.duplicates ?? []) {
    const message = `${code(name)} stands twice in one map of this text. The operator keeps the last and drops this one without a word. Remove one, or start a new list item with \`- \`.`;
    run.report('altered-value', { ...ref, offset: first.key.start }, message, { variant: name });
  }
}

function reportAbsorbed(field: Field, shape: Shape): void {
  const message = (object: string): string =>
    `Operator ${field.run.release} pastes this text into ${object} below list items of its own. It is indented and has no \`- \`, so its keys change the operator's last item and add none. Write ${EXPECTED[shape]}.`;
  field.run.reportInObject('altered-value', field, message, {
    fixes: () => blockRepairs(field, spelling(field), shape),
  });
}

function read(field: Field, shape: Shape, appended: boolean): Value | undefined {
  const { node, text } = field;
  if (!text) return undefined;
  const alone = node?.type === 'scalar' && node.value === text ? parseEmbedded(node, 'ansible') : undefined;
  const meant = alone?.documents[0]?.value;
  if (appended && shape !== 'map' && isMap(meant) && CONTINUES_ITEM.test(text)) {
    reportAbsorbed(field, shape);
    return undefined;
  }
  const standsAlone = fits(meant, shape) && SELF_CONTAINED.test(text) && !DEPENDS_ON_PLACE.test(text);
  const { value, error }: Reading = standsAlone ? { value: meant ?? null } : readInPlace(text, shape, appended);
  if (value === null || fits(value, shape)) {
    reportDuplicates(field, alone);
    if (alone?.documents[0]) reportDates(field, alone.documents[0]);
    return value ?? undefined;
  }
  if (field.unknown) return undefined;
  const found = value ?? meant;
  const kind = isList(found) ? 'a list' : isMap(found) ? 'a map' : 'one piece of text';
  let cause = `it is read as ${kind} and not as ${shape === 'map' ? 'a map' : 'a list'}`;
  if (fits(found, shape)) cause = 'it does not line up with them, because of its brackets, indentation or `---`';
  if (found === undefined || (!appended && error)) cause = alone?.error?.reason ?? error ?? cause;
  reportUnfit(field, shape, { ...field.ref, offset: alone?.error?.origin.start }, cause, appended);
  return undefined;
}

/** `key:` with `{{ x | indent }}` as all that stands below it. */
export function block(field: Field | undefined, shape: Shape): Linked | undefined {
  const value = field && read(field, shape, false);
  return value === undefined ? undefined : field?.linked(value);
}

/** `{{ x | indent }}` after the template's own items of a list. Spread the result into that list. */
export function appendedItems(field: Field | undefined, shape: 'list' | 'env' = 'list'): Linked[] {
  if (!field) return [];
  return listAt(read(field, shape, true), []).map((item, index) => new Linked(item, [below(field.ref, index)], true));
}

/** `{{ x | indent }}` after the template's own keys of a map. Spread the result into that map. */
export function appendedEntries(field: Field | undefined): Record<string, Linked> {
  if (!field) return {};
  const entries = Object.entries(mapAt(read(field, 'map', true), []));
  return Object.fromEntries(entries.map(([key, item]) => [key, new Linked(item, [below(field.ref, key)], true)]));
}

/** A list of the template's own items, which may be none, and then the field's. */
export function extendedBy(own: readonly Draft[], field: Field | undefined, shape: 'list' | 'env' = 'list'): Draft {
  return own.some(Boolean) ? [...own, ...appendedItems(field, shape)] : block(field, shape);
}
