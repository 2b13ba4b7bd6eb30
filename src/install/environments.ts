import type { Build } from '../model/build.ts';
import { append } from '../model/groups.ts';

/** A chart's builds share one file, so the id is used, which names the values file too. */
const wordsOf = ({ id }: Build): string[] => id.split(/[^\w]+|_/);

/** Things whose builds differ in one word of their paths, such as `operator/dev` and `operator/prod`, by that word. */
export class Environments<T extends { readonly build: Build }> {
  private readonly byWord = new Map<string, T[]>();

  constructor(items: readonly T[]) {
    const twins = new Map<string, [string, T][]>();
    for (const item of items) {
      const words = wordsOf(item.build);
      for (const word of new Set(words))
        append(twins, words.map((each) => (each === word ? '*' : each)).join(), [word, item]);
    }
    for (const group of twins.values()) {
      if (group.some(([word]) => word !== group[0]?.[0]))
        for (const [word, item] of group) append(this.byWord, word, item);
    }
  }

  /** The smallest group that a word of this build's path names. The same array each time. */
  namedBy(build: Build): readonly T[] | undefined {
    return wordsOf(build)
      .map((word) => this.byWord.get(word))
      .filter((group) => group !== undefined)
      .sort((a, b) => a.length - b.length)[0];
  }
}
