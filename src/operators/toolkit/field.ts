import { type Node, nodeAt } from '../../model/node.ts';
import { holdsPlaceholder } from '../../model/placeholder.ts';
import type { Ref } from '../../model/ref.ts';
import { below } from '../../model/ref.ts';
import { childOf, formatPath, isList, isMap, isTruthy, startsWith, type Value, valueAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { type Draft, Linked } from './draft.ts';
import { printed } from './python-text.ts';
import type { Run } from './run.ts';

const NOWHERE: readonly Ref[] = [];

function merged(defaults: Value | undefined, value: Value | undefined): Value | undefined {
  if (!isMap(defaults) || !isMap(value)) return value ?? defaults;
  const keys = Object.keys({ ...defaults, ...value });
  return Object.fromEntries(keys.map((key) => [key, merged(valueAt(defaults, [key]), valueAt(value, [key]))]));
}

/** A value as the operator's Ansible sees it, with the place where it is, or would be, written. */
export class Field {
  // Most fields are read many times in a run, so this is worked out once.
  private writtenRefs: readonly Ref[] | undefined = undefined;

  constructor(
    readonly run: Run,
    readonly ref: Ref,
    /** The value, without counting as a use of the field. */
    readonly peek: Value | undefined,
    /** The fields that a computed value is made of. Such a value does not arrive verbatim. */
    private readonly parts?: readonly Field[],
  ) {}

  /** Blames the key, whatever its value. */
  get key(): Ref {
    return { ...this.ref, key: true };
  }

  /** What the repository has at `ref`. Absent where the value is a default. */
  get node(): Node | undefined {
    return nodeAt(this.ref.root, this.ref.path);
  }

  get written(): boolean {
    return this.sources().length > 0;
  }

  /** For messages, such as `ingress_hosts[0].hostname` in a code span. */
  get label(): string {
    const { path } = this.ref;
    return code(formatPath(path[0] === 'spec' ? path.slice(1) : path));
  }

  /** Reading this, or anything below, records that the field has an effect. */
  get value(): Value | undefined {
    if (this.writtenRefs !== NOWHERE) this.noteUse();
    return this.peek;
  }

  /** `x is defined` */
  get defined(): boolean {
    return this.value !== undefined;
  }

  /** `{% if x %}` */
  get truthy(): boolean {
    return isTruthy(this.value);
  }

  /** `x | bool` */
  get bool(): boolean {
    const { value } = this;
    return value === true || (Boolean(value) && /^(?:true|yes|on|1)$/i.test(this.text));
  }

  /** `{{ x }}` */
  get text(): string {
    return printed(this.value);
  }

  /** `x | lower` */
  get lower(): string {
    return this.text.toLowerCase();
  }

  /** Something fills it in later, so nothing follows from its text. */
  get unknown(): boolean {
    return holdsPlaceholder(this.peek);
  }

  /** The API server refused what was written here, so what the author meant is missing from the value. */
  get refused(): boolean {
    return this.run.admission.refused.some((path) => startsWith(path, this.ref.path));
  }

  /** A key, by the name that the operator gives it, or an item. */
  get(step: string | number): Field {
    return new Field(this.run, below(this.ref, this.writtenAs(step)), childOf(this.peek, step));
  }

  items(): Field[] {
    const list = this.value;
    return isList(list) ? list.map((_, index) => this.get(index)) : [];
  }

  entries(): [string, Field][] {
    const map = this.value;
    return isMap(map) ? Object.keys(map).map((key) => [key, this.get(key)]) : [];
  }

  /** The same field with another value. */
  holding(value: Value | undefined): Field {
    return new Field(this.run, this.ref, value, this.parts);
  }

  /** `x | default(fallback)` */
  or(fallback: Value | undefined): Field {
    return this.peek === undefined ? this.holding(fallback) : this;
  }

  /** `defaults | combine(x, recursive=True)` */
  over(defaults: Value): Field {
    return this.holding(merged(defaults, this.peek));
  }

  /** A value computed from this field, and perhaps from others. */
  derive(value: Value, ...others: readonly Field[]): Field {
    // Only what is written can be blamed, or be left unused.
    const parts = [this, ...others].filter((field) => field.written);
    for (const part of parts) part.noteUse();
    return new Field(this.run, (parts[0] ?? this).ref, value, parts);
  }

  /** Puts the value, or what it is read as, into a draft. */
  linked(value: Value | undefined = this.value): Linked {
    return new Linked(value, this.sources(), !this.parts);
  }

  /** Blames a whole part of a draft on this field, such as a volume that it brings about. */
  causes(draft: Draft, verbatim = false): Linked {
    this.noteUse();
    return new Linked(draft, this.sources(), verbatim, false);
  }

  private noteUse(): void {
    if (this.written && !this.parts) this.run.noteUse(this.ref);
  }

  private sources(): readonly Ref[] {
    if (this.parts?.length) this.writtenRefs ??= this.parts.flatMap((part) => part.sources());
    this.writtenRefs ??= !this.parts && this.node ? [this.ref] : NOWHERE;
    return this.writtenRefs;
  }

  private writtenAs(step: string | number): string | number {
    const { renameKey } = this.run.role;
    const node = renameKey && typeof step === 'string' ? this.node : undefined;
    if (node?.type !== 'map' || node.entries.has(String(step))) return step;
    return [...node.entries.keys()].find((key) => renameKey?.(key) === step) ?? step;
  }
}

/** Text with fields printed into it, as in joined`${image}:${tag}`. Blame goes to the first one that is written. */
export function joined(strings: TemplateStringsArray, first: Field, ...rest: readonly (Field | string)[]): Field {
  const texts = [first, ...rest].map((part) => (typeof part === 'string' ? part : part.text));
  return first.derive(String.raw({ raw: strings }, ...texts), ...rest.filter((part) => typeof part !== 'string'));
}

/** `{% if a %}{% elif b %}`: the first field that is truthy. The others do not count as used. */
export function firstSet(...fields: readonly Field[]): Field | undefined {
  return fields.find((field) => field.truthy);
}
