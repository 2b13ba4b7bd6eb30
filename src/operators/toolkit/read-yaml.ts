import type { Value } from '../../model/value.ts';
import { parseYaml } from '../../yaml/parse.ts';

/** `error` is a clause that never quotes the text. */
export type Reading =
  { readonly value: Value; readonly error?: undefined } | { readonly value?: undefined; readonly error: string };

/** Overlays repeat the same few texts. The bound keeps a long-lived server from hoarding them. */
const MAX_REMEMBERED = 500;
const readings = new Map<string, Reading>();

/** Reads a few lines of a rendered template as PyYAML would. */
export function readYaml(text: string): Reading {
  let reading = readings.get(text);
  if (!reading) {
    const { documents, error } = parseYaml({ file: '', text: text.replace(/\r\n?/g, '\n') }, 'ansible');
    if (error) reading = { error: error.reason };
    else if (documents.length > 1) reading = { error: 'a `---` line starts another document' };
    else reading = { value: documents[0]?.value ?? null };
    if (readings.size >= MAX_REMEMBERED) readings.clear();
    readings.set(text, reading);
  }
  return reading;
}
