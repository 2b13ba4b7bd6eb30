import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyOperation } from '../../src/build/kustomize/json-patch.ts';
import { mergeNodes } from '../../src/build/kustomize/merge.ts';
import { generatedNode } from '../../src/model/node.ts';
import { isMap } from '../../src/model/value.ts';
import { overlays } from './overlays.ts';
import { awx, buildsOf, documents, object, operatorBase } from './support.ts';

const OPTIONS = { seed: 7, numRuns: 300 };
const origin = { source: { file: 'a.yaml', text: '' }, start: 0, end: 0 };
const node = (value) => generatedNode(value, origin);

const data = (keys, leaves) =>
  fc.letrec((tie) => ({
    map: fc.dictionary(fc.constantFrom(...keys), tie('any'), { maxKeys: 4, noNullPrototype: true }),
    any: fc.oneof({ maxDepth: 3 }, fc.constantFrom(...leaves), fc.array(tie('any'), { maxLength: 3 }), tie('map')),
  }));
const { map, any } = data(['a', 'b', 'c/d', '~'], [null, 1, 'x', true]);

/** RFC 7386, which a merge patch on a custom resource follows. */
function reference(target, patch) {
  if (!isMap(patch)) return patch;
  const result = { ...(isMap(target) && target) };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = reference(result[key], value);
  }
  return result;
}

test('a merge patch on a custom resource is a JSON merge patch, and leaves its inputs alone', async () => {
  await fc.assert(
    fc.property(map, map, (target, patch) => {
      const before = node(target);
      expect(mergeNodes(before, node(patch), {}).value).toEqual(reference(target, patch));
      expect(before.value).toEqual(target);
    }),
    OPTIONS,
  );
});

function freePointers(value, prefix = '') {
  if (typeof value !== 'object' || value === null) return [];
  const below = Object.entries(value).flatMap(([key, child]) =>
    freePointers(child, `${prefix}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`),
  );
  return [`${prefix}/${Array.isArray(value) ? 0 : 'new'}`, ...below];
}

test('`add` puts a value where `test` finds it and `remove` takes it out again', async () => {
  await fc.assert(
    fc.property(map, any, fc.nat(), (target, value, choice) => {
      const pointers = freePointers(target);
      const path = pointers[choice % pointers.length];
      const added = applyOperation(node(target), node({ op: 'add', path, value }));
      expect(applyOperation(added, node({ op: 'test', path, value }))).toBe(added);
      expect(applyOperation(added, node({ op: 'remove', path })).value).toEqual(target);
    }),
    OPTIONS,
  );
});

const WORDS = `kind name namespace path patch target select source targets fieldPaths fieldPath options create literals
  files envs behavior newTag pairs count objref metadata spec op value from $patch __proto__ template containers
  sourceRef postBuild substitute generators list elements git directories matrix sources kustomize images`.split(/\s+/);
const LEAVES = [
  null,
  0,
  true,
  '',
  '.',
  '..',
  'AWX',
  'awx',
  '(',
  '*',
  'a=b',
  '/spec/-',
  'add',
  'delete',
  'merge',
  'awx.yaml',
  '${x}',
  '{{ x }}',
  '- op: add\n  path: ""\n',
  'kind: AWX\nmetadata: {name: awx}\nspec: 1\n',
];
const junk = data(WORDS, LEAVES);
const FIELDS = `resources components patches patchesJson6902 patchesStrategicMerge replacements images replicas labels
  commonLabels vars secretGenerator configMapGenerator generatorOptions configurations transformers generators namespace
  namePrefix`.split(/\s+/);

test('no kustomization, however malformed, makes building throw', async () => {
  const fields = fc.dictionary(fc.constantFrom(...FIELDS), fc.oneof(junk.any, fc.array(junk.map)), { maxKeys: 3 });
  await fc.assert(
    fc.property(fields, (more) => {
      const files = {
        'kustomization.yaml': { ...operatorBase('2.19.1', 'awx', ['awx.yaml']), ...more },
        'awx.yaml': awx({ a: [1] }),
      };
      expect(buildsOf(files).length).toBeGreaterThan(0);
    }),
    OPTIONS,
  );
});

test('no Flux or Argo CD object, however malformed, makes building throw', async () => {
  const types = fc.constantFrom(
    ['kustomize.toolkit.fluxcd.io/v1', 'Kustomization'],
    ['argoproj.io/v1alpha1', 'Application'],
    ['argoproj.io/v1alpha1', 'ApplicationSet'],
  );
  await fc.assert(
    fc.property(types, junk.map, ([apiVersion, kind], spec) => {
      const files = { 'deploy.yaml': documents(object(apiVersion, kind, 'awx', { spec })), 'app/awx.yaml': awx() };
      expect(buildsOf(files).length).toBeGreaterThan(0);
    }),
    OPTIONS,
  );
});

test('CRLF and a byte order mark change nothing', async () => {
  const objectsOf = (files) => buildsOf(files).flatMap(({ manifests }) => manifests.map(({ node }) => node.value));
  await fc.assert(
    fc.property(overlays, (files) => {
      const saved = Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
      expect(objectsOf(Object.fromEntries(saved))).toEqual(objectsOf(files));
    }),
    { ...OPTIONS, numRuns: 15 },
  );
});
