import type { Ref } from '../../model/ref.ts';
import type { Link } from '../../model/rendering.ts';
import type { Scalar, Value, ValueMap } from '../../model/value.ts';

/** An object literal in which some values know where they came from. Lists drop `undefined` and `false`. */
export type Draft = Scalar | undefined | Linked | Finished | readonly Draft[] | DraftMap;
export interface DraftMap {
  readonly [key: string]: Draft;
}

/** Part of a draft, with the values in the repository that are behind it. */
export class Linked {
  constructor(
    readonly content: Draft,
    readonly from: readonly Ref[],
    readonly verbatim: boolean,
    /** `content` is the user's data, to be taken as it is, and not a draft. */
    readonly isData: boolean = true,
  ) {}
}

/** A draft as plain data and links. A link comes before those within it. It may go into a larger draft. */
export class Finished {
  constructor(
    readonly value: Value | undefined,
    readonly links: readonly Link[],
  ) {}
}

/** Separates drafts into plain data and links. A part that is plain already is kept, not copied. */
class Finisher {
  readonly links: Link[] = [];
  private readonly path: (string | number)[] = [];

  settle(part: Draft): Value | undefined {
    if (typeof part !== 'object' || part === null) return part;
    if (Array.isArray(part)) return this.list(part);
    if (part instanceof Finished) {
      for (const { path, from, verbatim } of part.links)
        this.links.push({ path: this.path.concat(path), from, verbatim });
      return part.value;
    }
    if (!(part instanceof Linked)) return this.map(part as DraftMap);
    const { from, verbatim, content } = part;
    if (from.length) for (const ref of from) this.links.push({ path: this.path.slice(), from: ref, verbatim });
    return part.isData ? (content as Value | undefined) : this.settle(content);
  }

  private within(step: string | number, part: Draft): Value | undefined {
    if (typeof part !== 'object') return part;
    this.path.push(step);
    const value = this.settle(part);
    this.path.pop();
    return value;
  }

  private list(parts: readonly Draft[]): Value[] {
    const items: Value[] = [];
    for (let index = 0; index < parts.length; index += 1) {
      const part = parts[index];
      if (part !== undefined && part !== false) items.push(this.within(items.length, part) ?? null);
    }
    return items;
  }

  private map(parts: DraftMap): ValueMap {
    let isPlain = true;
    for (const key in parts) {
      const part = parts[key];
      isPlain = typeof part !== 'object' && part !== undefined;
      if (!isPlain) break;
    }
    if (isPlain) return parts as ValueMap;
    const map: Record<string, Value> = {};
    for (const key in parts) {
      const part = parts[key];
      const value = typeof part === 'object' ? this.within(key, part) : part;
      if (value !== undefined && key !== '__proto__') map[key] = value;
    }
    return map;
  }
}

export function finish(draft: Draft): Finished {
  const finisher = new Finisher();
  return new Finished(finisher.settle(draft), finisher.links);
}
