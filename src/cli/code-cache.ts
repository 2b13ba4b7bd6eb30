import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

type Cli = typeof import('./main.ts');

/**
 * Loads the bundled CLI, which is one function expression, with V8's compiled code for it. That saves most of a short
 * run. V8 ignores a cache made by another version of itself. Node has this built in only from version 22.
 */
export function loadCli(filename: string, require: NodeJS.Require, cachedData?: Buffer): { cli: Cli; script: Script } {
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  const module = { exports: {} as Cli };
  script.runInThisContext()(module, require, filename);
  return { cli: module.exports, script };
}
