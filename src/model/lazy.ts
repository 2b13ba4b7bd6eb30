/** Computes on first use. */
export function lazy<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

/** Keeps a library that most runs never need out of the bundle and out of start-up. */
export function lazyLibrary<T>(name: string): () => T {
  return lazy(() => process.getBuiltinModule('node:module').createRequire(import.meta.url)(name) as T);
}
