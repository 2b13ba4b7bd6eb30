// Times each command on each layout and prints a Markdown table. Usage: npm run bench [-- PATTERN]

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Files, writeFiles } from '../support/files.ts';
import { LAYOUTS } from './layouts.ts';
import { measureWebhook } from './webhook.ts';

const RUNS = 3;
const MAX_FAULTS = 500;
const CLI = resolve('dist/awx-policy-bot.cjs');
const REPORT_MEMORY =
  "process.on('exit', () => require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));";
const SIZES = {
  kustomize: [1, 200, 2000],
  unalike: [200, 2000],
  helm: [1, 200, 2000],
  flux: [1, 200, 2000],
  monorepo: [5000, 50_000],
};

interface Measurement {
  readonly args: readonly string[];
  readonly status: number;
  /** Proof that the run did the work. */
  readonly prints: RegExp;
  readonly prepare?: () => void;
}

/** The median time, and the peak memory. */
function measure(root: string, { args, status, prints, prepare }: Measurement): string {
  const runs = Array.from({ length: RUNS }, () => {
    prepare?.();
    const start = performance.now();
    const result = spawnSync(process.execPath, ['--require', join(root, '.git/memory.cjs'), CLI, ...args], {
      cwd: root,
      stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
      maxBuffer: 2 ** 30,
    });
    const seconds = (performance.now() - start) / 1000;
    if (result.status !== status || !prints.test(result.stdout.toString()))
      throw new Error(`${args.join(' ')} did not do the work`);
    return { seconds, mebibytes: Number(result.output[3]) / 1024 };
  }).sort((a, b) => a.seconds - b.seconds);
  return `${runs[RUNS >> 1]?.seconds.toFixed(2)} s, ${Math.max(...runs.map(({ mebibytes }) => mebibytes)).toFixed(0)} MiB`;
}

async function row(name: keyof typeof LAYOUTS, size: number): Promise<string[]> {
  const faultyUpTo = (faults: number): Files =>
    LAYOUTS[name](size, (site) => (site < faults ? `${site}` : `zone-${site}`));
  const clean = faultyUpTo(0);
  const changes = (files: Files): Files =>
    Object.fromEntries(Object.entries(files).filter(([path, text]) => clean[path] !== text));
  const [oneFault, manyFaults] = [changes(faultyUpTo(1)), changes(faultyUpTo(MAX_FAULTS))];
  const root = mkdtempSync(join(tmpdir(), 'awx-policy-bench-'));
  try {
    writeFiles(root, clean);
    const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0'];
    for (const args of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'Clean'],
    ])
      execFileSync('git', [...identity, ...args], { cwd: root });
    writeFiles(root, { ...oneFault, '.git/memory.cjs': REPORT_MEMORY });
    const measurements: Measurement[] = [
      { args: ['check'], status: 1, prints: /Blocked: 1 error/ },
      { args: ['check', '--base', 'HEAD'], status: 1, prints: /Blocked: 1 error/ },
      { args: ['diff', '--base', 'HEAD'], status: 0, prints: /value: 0/ },
      { args: ['render'], status: 0, prints: /name: awx-task/ },
      { args: ['check', '--fix'], status: 0, prints: /^Applied/, prepare: () => writeFiles(root, manyFaults) },
    ];
    return [
      name,
      String(size),
      ...measurements.map((measurement) => measure(root, measurement)),
      await measureWebhook(clean, oneFault),
    ];
  } finally {
    rmSync(root, { recursive: true });
  }
}

const print = (cells: readonly string[]): void => console.log(`| ${cells.join(' | ')} |`);
const header = ['Layout', 'Size', '`check`', '`check --base`', '`diff`', '`render`', '`check --fix`', 'Webhook'];
print(header);
print(header.map(() => '---'));
for (const name of Object.keys(SIZES) as (keyof typeof SIZES)[]) {
  for (const size of SIZES[name])
    if (new RegExp(process.argv[2] ?? '').test(`${name} ${size}`)) print(await row(name, size));
}
