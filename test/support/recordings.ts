import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';

/** The cases of a group, by name. */
export const recorded = (group) =>
  Object.entries(
    JSON.parse(brotliDecompressSync(readFileSync(new URL(`../recordings/${group}.json.br`, import.meta.url)))),
  );
