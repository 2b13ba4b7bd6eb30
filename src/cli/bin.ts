#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadCli } from './code-cache.ts';

const { cli } = loadCli(join(__dirname, 'cli.cjs'), require, readFileSync(join(__dirname, 'cli.cache')));
void cli.main(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
  // By then all output is written, and Node would only go on to free its memory piece by piece.
  process.once('beforeExit', () => process.exit());
});
