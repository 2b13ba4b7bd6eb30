import { LRUCache } from 'lru-cache';

export interface CacheScope<T> {
  get(id: string): T | undefined;
  set(id: string, value: T, bytes: number): void;
}

/** Keeps the most recently used git objects, up to a number of bytes. */
export class ObjectCache {
  private readonly entries: LRUCache<string, NonNullable<unknown>>;

  constructor(capacity: number) {
    this.entries = new LRUCache({ maxSize: capacity });
  }

  /** The only way in. One scope never sees another's objects, even for an equal id. */
  scope<T extends NonNullable<unknown>>(name: string): CacheScope<T> {
    return {
      get: (id) => this.entries.get(`${name} ${id}`) as T | undefined,
      set: (id, value, bytes) => this.entries.set(`${name} ${id}`, value, { size: bytes + name.length + id.length }),
    };
  }
}
