/** Computes once for each object, and keeps the answer no longer than the object lives. */
export function memoized<Key extends object, Answer>(compute: (key: Key) => Answer): (key: Key) => Answer {
  const answers = new WeakMap<Key, Answer>();
  return (key) => {
    let answer = answers.get(key);
    if (answer === undefined) {
      answer = compute(key);
      answers.set(key, answer);
    }
    return answer;
  };
}

const ENTRY_OVERHEAD = 100;

/** Computes once for each text. It starts afresh past `capacity` characters, so that a server does not hoard them. */
export function memoizedByText<Answer>(
  compute: (text: string) => Answer,
  capacity = 250_000,
): (text: string) => Answer {
  const answers = new Map<string, { readonly answer: Answer }>();
  let used = 0;
  return (text) => {
    const known = answers.get(text);
    if (known) return known.answer;
    const answer = compute(text);
    answers.set(text, { answer });
    used += text.length + ENTRY_OVERHEAD;
    if (used > capacity) {
      answers.clear();
      used = 0;
    }
    return answer;
  };
}
