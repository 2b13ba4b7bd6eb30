import { spawnSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { directoryWith } from '../support/disk.ts';
import { hasProgram } from '../support/programs.ts';
import { overlays } from './overlays.ts';
import { buildsOf } from './support.ts';

const RUNS = Number(process.env.PARITY_RUNS ?? 60);
const SEED = Number(process.env.PARITY_SEED ?? 1);

/** Nulls are left out, as the API server drops them. */
const byName = (objects) =>
  JSON.parse(
    JSON.stringify(
      Object.fromEntries(objects.map((each) => [`${each.kind} ${each.metadata.name}`, each])),
      (_, value) => value ?? undefined,
    ),
  );

test.skipIf(!hasProgram('kustomize'))(
  'generated overlays give the objects that kustomize gives, and fail where it fails',
  { timeout: 60_000 + RUNS * 1000 },
  async () => {
    const directory = directoryWith({});
    let built = 0;
    for (const files of await fc.sample(overlays, { seed: SEED, numRuns: RUNS })) {
      directory.write(files);
      const real = spawnSync('kustomize', ['build', 'overlay'], { cwd: directory.root, encoding: 'utf8' });
      const build = buildsOf(files, { also: ['overlay/kustomization.yaml'] }).find(({ file }) =>
        file.startsWith('overlay/'),
      );
      const failures = build.gaps.filter((gap) => gap.failsAt).map((gap) => gap.reason);
      const kustomizations = Object.entries(files).filter(([path]) => path.endsWith('kustomization.yaml'));
      const story = [real.stderr.replace(/^#.*\n/gm, ''), ...failures, ...kustomizations.flat()].join('\n');
      expect.soft(failures.length > 0, story).toBe(real.status !== 0);
      if (real.status !== 0 || failures.length) continue;
      built += 1;
      const expected = parseAllDocuments(real.stdout).map((document) => document.toJS());
      expect.soft(byName(build.manifests.map(({ node }) => node.value)), story).toEqual(byName(expected));
    }
    expect(built).toBeGreaterThan(RUNS / 3);
  },
);
