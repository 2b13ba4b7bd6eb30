// Gathers the policies of each pack in one module, so that a run parses no YAML for them.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';

const read = (pack: string): unknown[] => {
  const folder = new URL(`../../policies/${pack}/`, import.meta.url);
  return readdirSync(folder)
    .sort()
    .map((name) => parse(readFileSync(new URL(name, folder), 'utf8')));
};

const packs = { recommended: read('recommended'), production: read('production') };
writeFileSync(
  new URL('../../src/policy/packs.generated.ts', import.meta.url),
  `import type { Pack, PolicyDefinition } from '../model/policy.ts';
export const PACK_POLICIES: Record<Pack, PolicyDefinition[]> = JSON.parse(${JSON.stringify(JSON.stringify(packs))});
`,
);
