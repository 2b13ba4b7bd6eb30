import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

/** Each module imports only from those before it. docs/architecture.md describes them in this order. */
const LAYERS =
  `model tree yaml workspace edit redact python cel kubernetes catalogue build install operators cluster rules policy
  review report github app cli`.split(/\s+/);

const files = readdirSync('src', { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.ts') && !path.includes('.generated.'));
const layerOf = (path) => LAYERS.indexOf(path.split('/')[0]);
const importsOf = (path) =>
  Array.from(readFileSync(`src/${path}`, 'utf8').matchAll(/(?:from |import\()'([^']+)'/g), (match) => match[1]);

test('every module has a place in the order', () => {
  expect(files.filter((path) => layerOf(path) < 0)).toEqual([]);
});

test('data flows one way', () => {
  const backward = files.flatMap((path) =>
    importsOf(path)
      .filter((target) => target.startsWith('.') && layerOf(posix.join(posix.dirname(path), target)) > layerOf(path))
      .map((target) => `${path} imports ${target}`),
  );
  expect(backward).toEqual([]);
});

test('only the edges and Helm touch the disk, the network or other programs', () => {
  const isImpure = (path) =>
    importsOf(path).some((target) => /^node:(fs|child_process|https?|net)|^probot|^@octokit/.test(target));
  expect(files.filter((path) => isImpure(path) && !/^(tree|build\/helm|github|app|cli)\//.test(path))).toEqual([]);
});
