import { append } from '../model/groups.ts';
import { directoriesAbove } from './paths.ts';

/** Items by where they stand in the tree, for finding those that share the most directories with a file. */
export class NearestIndex<T> {
  private readonly byDirectory = new Map<string, T[]>();

  add(file: string, item: T): void {
    for (const directory of directoriesAbove(file)) append(this.byDirectory, directory, item);
  }

  /** The same array each time for one directory, so callers may cache by it. */
  nearest(file: string): readonly T[] {
    for (const directory of directoriesAbove(file)) {
      const items = this.byDirectory.get(directory);
      if (items) return items;
    }
    return [];
  }
}
