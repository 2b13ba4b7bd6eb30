const MAX_ENTRIES = 2000;
const MAX_LENGTH = 300;

/** Remembers answers for short texts, because the same names and amounts recur in every object of every overlay. */
export function withRecent<T>(compute: (text: string) => T | undefined): (text: string) => T | undefined {
  const answers = new Map<string, T | null>();
  return (text) => {
    const known = answers.get(text);
    if (known !== undefined) return known ?? undefined;
    const answer = compute(text);
    if (answers.size >= MAX_ENTRIES) answers.clear();
    if (text.length <= MAX_LENGTH) answers.set(text, answer ?? null);
    return answer;
  };
}
