const fold = (word: string): string => word.toLowerCase().replace(/[^a-z0-9]/g, '');

/** Insertions, deletions, substitutions and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i += 1) {
    const row = [i];
    for (let j = 1; j <= b.length; j += 1) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? (older[j - 2] ?? i) + 1 : Infinity;
      const replaced = (previous[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1);
      row.push(Math.min((previous[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1, replaced, swapped));
    }
    [older, previous] = [previous, row];
  }
  return previous[b.length] ?? 0;
}

/** The one candidate that `word` is evidently a misspelling of. Case and separators do not count; a tie gives none. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const written = fold(word);
  let limit = written.length > 7 ? 2 : written.length > 3 ? 1 : 0;
  let best: string[] = [];
  for (const candidate of candidates) {
    const folded = fold(candidate);
    if (candidate === word || Math.abs(folded.length - written.length) > limit) continue;
    const distance = editDistance(written, folded);
    if (distance < limit) [limit, best] = [distance, []];
    if (distance === limit) best.push(candidate);
  }
  return new Set(best.map(fold)).size === 1 ? best[0] : undefined;
}
