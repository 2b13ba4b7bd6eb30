// Runs each generator. Their outputs are named `*.generated.*` and are not committed.
import { existsSync, readdirSync } from 'node:fs';

const folder = new URL('generators/', import.meta.url);
for (const name of existsSync(folder) ? readdirSync(folder).sort() : []) await import(new URL(name, folder).href);
