import { isList, isMap, type Path, type Value, type ValueMap } from '../model/value.ts';
import { code, listed } from '../model/wording.ts';
import { describeField, describeKey, describeValue } from './describe.ts';
import type { Format } from './names.ts';
import { type Details, type Outcome, type Repair, renaming, type Violation } from './violation.ts';

type Step = string | number;
export type Check = (section: Section) => void;

const NOTHING: ValueMap = {};
const NO_ITEMS: readonly never[] = [];

/**
 * A map or list within an object, read as Go reads it: what is absent or null is its type's zero value. So is what has
 * the wrong type or is a placeholder, because `validateObject` discards every conclusion that rests on such a value.
 */
export class Section {
  constructor(
    readonly value: ValueMap,
    private readonly violations: Violation[],
    private readonly parent?: Section,
    private readonly step: Step = '',
  ) {}

  path(...steps: Path): Path {
    return this.parent ? this.parent.path(this.step, ...steps) : steps;
  }

  /** Runs a check, and says whether it found nothing. */
  passes(check: () => void): boolean {
    const { length } = this.violations;
    check();
    return this.violations.length === length;
  }

  raw(key: Step): Value | undefined {
    return this.value[key];
  }

  keys(): string[] {
    return Object.keys(this.value).filter((key) => this.value[key] !== undefined);
  }

  /** Whether a field that Go holds as a pointer is set. */
  has(key: Step): boolean {
    const value = this.value[key];
    return value !== undefined && value !== null;
  }

  text(key: Step): string {
    const value = this.value[key];
    return typeof value === 'string' ? value : '';
  }

  number(key: Step, fallback = 0): number {
    const value = this.value[key];
    return typeof value === 'number' ? value : fallback;
  }

  list(key: Step): readonly Value[] {
    const value = this.value[key];
    return isList(value) ? value : NO_ITEMS;
  }

  at(key: Step): Section {
    const value = this.value[key];
    return new Section(isMap(value) ? value : NOTHING, this.violations, this, key);
  }

  /** A list, whose items are reached by their index. */
  indexed(key: Step): Section {
    return new Section(this.list(key) as unknown as ValueMap, this.violations, this, key);
  }

  /** The maps in a list. */
  items(key: Step): readonly Section[] {
    const list = this.list(key);
    if (!list.length) return NO_ITEMS;
    const indexed = this.indexed(key);
    return list.map((_, index) => indexed.at(index));
  }

  each(key: Step, check: Check): void {
    for (const item of this.items(key)) check(item);
  }

  ifSet(key: Step, check: Check): void {
    if (this.has(key)) check(this.at(key));
  }

  /** `reason` is a whole clause. Without `key`, this map as a whole is at fault. */
  report(outcome: Outcome, key: Step | undefined, reason: string, details?: Details): void {
    this.violations.push({ outcome, path: key === undefined ? this.path() : this.path(key), reason, ...details });
  }

  /** `demand` follows "must". */
  refuse(key: Step, demand: string, details?: Details): void {
    this.report('refused', key, `${this.describe(key)}, but must ${demand}`, details);
  }

  /** For example "`host` in `rules` is `example.com`". */
  describe(key: Step): string {
    return `${describeField(this.path(key))} ${describeValue(this.value[key])}`;
  }

  replacement(key: Step, value: Value): Repair {
    return { title: `Change it to ${code(value)}`, edits: [{ op: 'set', path: this.path(key), value }] };
  }

  removal(key: Step): Repair {
    return { title: `Remove ${code(key)}`, edits: [{ op: 'remove', path: this.path(key) }] };
  }

  /** Texts or lists that must not be empty. */
  require(...keys: string[]): void {
    for (const key of keys) {
      if (!this.text(key) && !this.list(key).length) this.refuse(key, 'be set');
    }
  }

  match(key: Step, format: Format, details?: Details): void {
    const text = this.text(key);
    const demand = format.flaw(text);
    if (!demand) return;
    const repairs = validRepairs(text, format).map((meant) => this.replacement(key, meant));
    const excess = text.length - (format.maxLength ?? Infinity);
    if (!text && demand === 'not be empty') this.refuse(key, 'be set', details);
    else this.refuse(key, demand, { repairs, ...(excess > 0 && { excess }), ...details });
  }

  /** For a text that may be absent or empty. */
  matchUnlessEmpty(key: Step, format: Format): void {
    if (this.text(key)) this.match(key, format);
  }

  /** For a text that may be absent, but not empty. */
  matchIfSet(key: Step, format: Format): void {
    if (this.has(key)) this.match(key, format);
  }

  matchItems(key: Step, format: Format): void {
    const { length } = this.list(key);
    if (!length) return;
    const indexed = this.indexed(key);
    for (let index = 0; index < length; index += 1) indexed.match(index, format);
  }

  /** Checks each key of this map, and each value too if `values` is given. */
  matchEntries(keys: Format, values?: Format): void {
    for (const key in this.value) {
      if (this.value[key] === undefined) continue;
      if (values) this.match(key, values);
      const demand = keys.flaw(key);
      if (!demand) continue;
      const path = this.path(key);
      const repairs = validRepairs(key, keys).map((to) => renaming(path, to));
      this.report('refused', key, `${describeKey(path)} must ${demand}`, { key: true, repairs });
    }
  }

  /** For a number that may be absent. */
  within(key: Step, least: number, most = Infinity): void {
    if (this.has(key)) this.requireWithin(key, least, most);
  }

  requireWithin(key: Step, least: number, most = Infinity): void {
    const value = this.number(key);
    if (value >= least && value <= most) return;
    this.refuse(key, most === Infinity ? `be at least ${least}` : `be from ${least} to ${most}`);
  }

  /** Returns those of `keys` that are set. */
  atMostOne(keys: readonly string[]): string[] {
    const set = keys.filter((key) => this.has(key));
    const [first, second] = set;
    if (first && second) {
      const reason = `${describeField(this.path(second))} cannot be set together with ${code(first)}`;
      this.report('refused', second, reason, { related: [this.path(first)], advice: 'Remove one of them' });
    }
    return set;
  }

  exactlyOne(keys: readonly string[]): void {
    if (this.atMostOne(keys).length) return;
    this.report('refused', undefined, `${describeField(this.path())} lacks ${listed(keys.map(code), 'or')}`);
  }
}

function validRepairs(text: string, format: Format): readonly string[] {
  return format.repair?.(text).filter((meant) => meant && !format.flaw(meant)) ?? [];
}

/** Calls `clash` for each item whose identity an earlier one has. An empty identity is nobody's. */
export function findClashes(
  items: readonly Section[],
  identify: (item: Section) => string,
  clash: (later: Section, earlier: Section) => void,
): void {
  if (items.length < 2) return;
  const seen = new Map<string, Section>();
  for (const item of items) {
    const identity = identify(item);
    const earlier = seen.get(identity);
    if (earlier) clash(item, earlier);
    else if (identity) seen.set(identity, item);
  }
}

/** `noun` says what the items are, such as "volume of the pod". */
export function requireUnique(items: readonly Section[], key: string, noun: string): void {
  findClashes(
    items,
    (item) => item.text(key),
    (later, earlier) => {
      const reason = `${later.describe(key)}, which another ${noun} already has`;
      later.report('refused', key, reason, { related: [earlier.path(key)], advice: 'Choose another' });
    },
  );
}
