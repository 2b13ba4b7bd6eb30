/** Keeps the most recently used git objects, up to a number of bytes. */
export class ObjectCache {
  private readonly entries = new Map<string, { readonly value: unknown; readonly bytes: number }>();
  private used = 0;

  constructor(private readonly capacity: number) {}

  /** The only way in. One scope never sees another's objects, even for an equal id. */
  scope<T>(name: string): CacheScope<T> {
    return {
      get: (id) => this.get(`${name} ${id}`) as T | undefined,
      set: (id, value, bytes) => this.set(`${name} ${id}`, value, bytes),
    };
  }

  private get(key: string): unknown {
    const entry = this.entries.get(key);
    if (!entry) return undefined;
    this.entries.delete(key);
    this.entries.set(key, entry);
    return entry.value;
  }

  private set(key: string, value: unknown, size: number): void {
    const bytes = size + key.length;
    if (this.entries.has(key) || bytes > this.capacity) return;
    this.entries.set(key, { value, bytes });
    this.used += bytes;
    for (const [oldest, entry] of this.entries) {
      if (this.used <= this.capacity) break;
      this.entries.delete(oldest);
      this.used -= entry.bytes;
    }
  }
}

export interface CacheScope<T> {
  get(id: string): T | undefined;
  set(id: string, value: T, bytes: number): void;
}
