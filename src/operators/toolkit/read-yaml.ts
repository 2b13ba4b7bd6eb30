import { memoizedByText } from '../../model/memo.ts';
import type { Value } from '../../model/value.ts';
import { parseYaml } from '../../yaml/parse.ts';

/** `error` is a clause that never quotes the text. */
export type Reading =
  { readonly value: Value; readonly error?: undefined } | { readonly value?: undefined; readonly error: string };

/** Reads a few lines of a rendered template as PyYAML would. Overlays repeat the same few. */
export const readYaml = memoizedByText((text): Reading => {
  const { documents, error } = parseYaml({ file: '', text: text.replace(/\r\n?/g, '\n') }, 'ansible');
  if (error) return { error: error.reason };
  return documents.length > 1
    ? { error: 'a `---` line starts another document' }
    : { value: documents[0]?.value ?? null };
});
