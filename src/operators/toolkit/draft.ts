import type { Ref } from '../../model/node.ts';
import type { Link, RenderedObject } from '../../model/rendering.ts';
import type { Scalar, Value, ValueMap } from '../../model/value.ts';

/** An object literal in which some values know where they came from. Lists drop `undefined` and `false`. */
export type Draft = Scalar | undefined | Linked | readonly Draft[] | DraftMap;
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

/** Separates a draft into plain data and its links. A link comes before those within it. */
export function finish(draft: DraftMap): RenderedObject {
  const links: Link[] = [];
  const path: (string | number)[] = [];
  const within = (step: string | number, part: Draft): Value | undefined => {
    if (typeof part !== 'object') return part;
    path.push(step);
    const value = settle(part);
    path.pop();
    return value;
  };
  const settle = (part: Draft): Value | undefined => {
    if (typeof part !== 'object' || part === null) return part;
    if (part instanceof Linked) {
      for (const from of part.from) links.push({ path: path.slice(), from, verbatim: part.verbatim });
      return part.isData ? (part.content as Value | undefined) : settle(part.content);
    }
    if (Array.isArray(part)) {
      const items: Value[] = [];
      for (const item of part as readonly Draft[]) {
        if (item !== undefined && item !== false) items.push(within(items.length, item) ?? null);
      }
      return items;
    }
    const map: Record<string, Value> = {};
    for (const key in part) {
      const value = within(key, (part as DraftMap)[key]);
      if (value !== undefined && key !== '__proto__') map[key] = value;
    }
    return map;
  };
  return { value: settle(draft) as ValueMap, links };
}
