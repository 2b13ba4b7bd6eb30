#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadCli } from './code-cache.ts';

const { cli } = loadCli(join(__dirname, 'cli.cjs'), readFileSync(join(__dirname, 'cli.cache')));
void cli.main(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
