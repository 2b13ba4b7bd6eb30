import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { lazyLibrary } from '../../../model/lazy.ts';
import { InputError } from '../../../model/tree.ts';
import type { ValueMap } from '../../../model/value.ts';

const TIME_LIMIT_MS = 20_000;
const OUTPUT_LIMIT_BYTES = 16 * 1024 * 1024;
const MEMORY_LIMIT_KIB = 1024 * 1024;
const NOT_FOUND_STATUS = 127;
/** Charts often ask whether these exist before they use them. */
const API_VERSIONS = [
  'awx.ansible.com/v1beta1',
  'awx.ansible.com/v1beta1/AWX',
  'eda.ansible.com/v1alpha1',
  'eda.ansible.com/v1alpha1/EDA',
];

const os = lazyLibrary<typeof import('node:os')>('node:os');
const processes = lazyLibrary<typeof import('node:child_process')>('node:child_process');

interface HelmRun {
  /** The chart's file in the repository, for messages. */
  readonly label: string;
  readonly files: ReadonlyMap<string, string>;
  readonly values: ValueMap;
  readonly name: string;
  readonly namespace: string;
}

export type HelmResult =
  | { readonly status: 'rendered'; readonly text: string }
  /** Helm's message may quote values, so it is never shown. */
  | { readonly status: 'failed'; readonly message: string }
  | { readonly status: 'no helm' };

/** Helm's error, without the warnings before it. Its start says all that is needed. */
function errorIn(stderr: string): string {
  return stderr.slice(Math.max(0, stderr.search(/^Error: /m))).slice(0, 2000);
}

function writeChart(directory: string, files: ReadonlyMap<string, string>): void {
  for (const [path, text] of files) {
    // Git can store such a name, though no checkout makes one.
    if (path.split(/[/\\]/).includes('..')) continue;
    const target = join(directory, path);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, text);
  }
}

/** Nothing is inherited but where to find programs. An empty home has no plugins, repositories or cluster. */
function environmentFor(home: string): NodeJS.ProcessEnv {
  const PATH = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute).join(delimiter);
  return { PATH, HOME: home, USERPROFILE: home, APPDATA: home, HELM_NO_PLUGINS: '1', KUBECONFIG: join(home, 'none') };
}

/** Runs `helm template` on a scratch copy of a chart. It stays offline, since no option that goes online is given. */
export function runHelm({ label, files, values, name, namespace }: HelmRun): HelmResult {
  const home = mkdtempSync(join(os().tmpdir(), 'awx-policy-helm-'));
  try {
    writeChart(join(home, 'chart'), files);
    writeFileSync(join(home, 'values.json'), JSON.stringify(values));
    const options = [
      `--namespace=${namespace}`,
      '--values=values.json',
      '--skip-tests',
      `--api-versions=${API_VERSIONS}`,
    ];
    const helm = ['helm', 'template', ...options, '--', name, './chart'];
    const limited = ['/bin/sh', '-c', `ulimit -d ${MEMORY_LIMIT_KIB}; exec "$@"`, 'sh', ...helm];
    const [program = '', ...args] = process.platform === 'linux' ? limited : helm;
    const { error, status, stdout, stderr } = processes().spawnSync(program, args, {
      cwd: home,
      env: environmentFor(home),
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: TIME_LIMIT_MS,
      killSignal: 'SIGKILL',
      maxBuffer: OUTPUT_LIMIT_BYTES,
    });
    const cause = (error as NodeJS.ErrnoException | undefined)?.code;
    if (cause === 'ENOENT' || status === NOT_FOUND_STATUS) return { status: 'no helm' };
    if (cause === 'ETIMEDOUT')
      throw new InputError(`${label}: Helm took more than ${TIME_LIMIT_MS / 1000} s to render it`);
    if (cause === 'ENOBUFS' || status === null || /^(?:fatal error|runtime): /m.test(stderr)) {
      throw cause && cause !== 'ENOBUFS'
        ? error
        : new InputError(`${label}: rendering it passes Helm's limits of 1 GiB of memory and 16 MiB of output`);
    }
    return status === 0 ? { status: 'rendered', text: stdout } : { status: 'failed', message: errorIn(stderr) };
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
