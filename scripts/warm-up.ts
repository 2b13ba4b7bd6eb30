// Runs the bundled CLI on a small repository and saves the code that V8 compiled for it.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import v8 from 'node:v8';
import { loadCli } from '../src/cli/code-cache.ts';
import { exampleFiles } from '../src/rules/examples/repository.ts';
import { writeFiles } from './support/files.ts';

const AWX_SPEC = `ingress_type: ingress
ingress_hosts:
  - hostname: awx.example.com
ingress_annotations: |
  example.com/tier: gold
projects_persistence: true
tolerations: |
  - {key: pool, operator: Exists}
task_resource_requirements:
  requests: {cpu: 250m, memory: 1Gi}
  limits: {cpu: "1", memory: 2Gi}
task_extra_env: |
  - name: DEBUG
    value: true
extra_settings:
  - setting: MAX_PAGE_SIZE
    value: '"500"' # a comment
`;

const awx = exampleFiles({ spec: AWX_SPEC });
// Without the sidecar's new home, as most repositories are.
const kustomization = awx['kustomization.yaml']?.replace(/ {2}- name: gcr[\s\S]*/, '') ?? '';

const under = (directory: string, files: Record<string, string>): [string, string][] =>
  Object.entries(files).map(([path, text]) => [`${directory}/${path}`, text]);

const FILES: [string, string][] = [
  ...under('awx', { ...awx, 'kustomization.yaml': kustomization }),
  ...under(
    'eda',
    exampleFiles({ kind: 'EDA', spec: 'automation_server_url: https://awx.example.com\napi: {replicas: "2"}' }),
  ),
  ...under('site', {
    'kustomization.yaml': 'namespace: site\nresources: [../awx]\npatches:\n  - path: patch.yaml\n',
    'patch.yaml': exampleFiles({ spec: 'web_replicas: 2\nadmin_password_secret: admin' })['awx.yaml'] ?? '',
  }),
];

async function warmUp(): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), 'awx-policy-bot-'));
  writeFiles(root, Object.fromEntries(FILES));
  // V8 takes a cache only under the flags that it was made with, and the CLI loads it before changing any.
  v8.setFlagsFromString = (): void => {};
  const { cli, script } = loadCli(join(__dirname, 'cli.cjs'), require);
  for (const args of [['check'], ['check', '--format=json']]) await cli.main([...args, root]);
  rmSync(root, { recursive: true });
  writeFileSync(join(__dirname, 'cli.cache'), script.createCachedData());
}

void warmUp();
