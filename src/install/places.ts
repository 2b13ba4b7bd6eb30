import { NearestIndex } from '../build/nearest.ts';
import type { Build } from '../model/build.ts';

/** The file by which a build enters its cluster. Builds that share it are on the same one. */
const entryOf = (build: Build): string => build.route?.[0] ?? build.file;

/** Only an Application can go to another cluster than the one that it is in. */
const clusterOf = ({ tool, destination }: Build): string => (tool === 'argocd' && destination) || '';

/** Things that builds deploy, by a key and by place: on the same route, else in the same cluster, else the nearest. */
export class Places<T> {
  private readonly byEntry = new Map<string, NearestIndex<T>>();
  private readonly byCluster = new Map<string, NearestIndex<T>>();
  private readonly anywhere = new Map<string, NearestIndex<T>>();

  add(key: string, build: Build, item: T): void {
    const add = (indexes: Map<string, NearestIndex<T>>, name: string, file: string): void => {
      const index = indexes.get(name) ?? new NearestIndex<T>();
      indexes.set(name, index);
      index.add(file, item);
    };
    if (build.route) add(this.byEntry, `${key} ${entryOf(build)} ${clusterOf(build)}`, build.file);
    if (clusterOf(build)) add(this.byCluster, `${key} ${clusterOf(build)}`, entryOf(build));
    add(this.anywhere, key, entryOf(build));
  }

  nearest(key: string, build: Build): readonly T[] {
    return (
      this.byEntry.get(`${key} ${entryOf(build)} ${clusterOf(build)}`)?.nearest(build.file) ??
      this.byCluster.get(`${key} ${clusterOf(build)}`)?.nearest(entryOf(build)) ??
      this.anywhere.get(key)?.nearest(entryOf(build)) ??
      []
    );
  }
}
