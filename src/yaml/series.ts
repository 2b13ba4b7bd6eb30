import { memoizedByText } from '../model/memo.ts';
import type { Value, ValueMap } from '../model/value.ts';
import { isList, isTruthy } from '../model/value.ts';
import { formatBlock, formatScalar, indented } from './format.ts';

const leafOf = memoizedByText((json) => formatBlock(JSON.parse(json)));

const isNested = (value: Value): value is ValueMap | readonly Value[] => typeof value === 'object' && isTruthy(value);

/**
 * Writes a series of similar values as `formatBlock` would. That costs more than rendering them, so only the parts
 * that differ from the last value's are written anew.
 */
export class Series {
  private last = { json: '', yaml: '' };
  private readonly parts = new Map<string | number, Series>();

  /** The series of the values under one key or index. */
  part(step: string | number): Series {
    const part = this.parts.get(step) ?? new Series();
    this.parts.set(step, part);
    return part;
  }

  /** `value` is not empty. A series keeps to one `margin`. */
  write(value: ValueMap | readonly Value[], margin = 0): string {
    const json = JSON.stringify(value);
    if (json !== this.last.json) {
      const lines = isList(value)
        ? value.map((item, index) => this.item(index, item, margin))
        : Object.entries(value).map(([key, part = null]) => this.entry(key, part, margin));
      this.last = { json, yaml: lines.join('') };
    }
    return this.last.yaml;
  }

  private item(index: number, value: Value, margin: number): string {
    if (!isNested(value)) return indented(leafOf(JSON.stringify([value])), margin);
    return `${' '.repeat(margin)}- ${this.part(index)
      .write(value, margin + 2)
      .trimStart()}`;
  }

  private entry(key: string, value: Value, margin: number): string {
    if (!isNested(value) || formatScalar(key) !== key)
      return indented(leafOf(JSON.stringify({ [key]: value })), margin);
    return `${' '.repeat(margin)}${key}:\n${this.part(key).write(value, margin + 2)}`;
  }
}
