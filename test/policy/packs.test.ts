import { readdirSync, readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { RELEASES } from '../../src/model/releases.ts';
import { definitionProblems } from '../../src/policy/own.ts';
import { PACK_POLICIES } from '../../src/policy/packs.generated.ts';
import { ruleReference } from '../../src/report/rule-reference.ts';
import { formatBlock } from '../../src/yaml/format.ts';
import { parseYaml } from '../../src/yaml/parse.ts';
import { exampleFiles, reviewFiles } from '../support/repository.ts';

const files = readdirSync('policies', { recursive: true }).filter((name) => name.endsWith('.yaml'));

test.each(files)('%s is valid in the form that users write, and named after its id', (file) => {
  const [root] = parseYaml({ file, text: readFileSync(`policies/${file}`, 'utf8') }, 'kustomize').documents;
  expect(definitionProblems(root).map(({ message }) => message)).toEqual([]);
  expect(file.endsWith(`/${root.value.id}.yaml`)).toBe(true);
  expect(Object.values(PACK_POLICIES).flat()).toContainEqual(root.value);
});

test('docs/rules.md is current: run `npm run docs:rules`', () => {
  expect(readFileSync('docs/rules.md', 'utf8')).toBe(ruleReference());
});

const anyValue = fc.constantFrom(
  null,
  '',
  'text',
  'ingress',
  'postgres',
  'NodePort',
  0,
  1.5,
  true,
  false,
  [],
  ['text'],
  [{}],
  {},
  { key: 1 },
);

test.each(Object.values(PACK_POLICIES).flat())('$id can judge any spec', async (definition) => {
  const read = Array.from(definition.when?.matchAll(/spec((?:\.\??\w+(?![\w(]))+)/g) ?? [], ([path]) =>
    path.replaceAll('?', ''),
  );
  const paths = [definition.path, read].flat().filter((path) => path.startsWith('spec.'));
  const specs = fc.array(fc.tuple(fc.constantFrom('spec.no_log', ...paths), anyValue), { maxLength: 4 });
  const targets = definition.kinds.flatMap((kind) =>
    RELEASES[kind.startsWith('EDA') ? 'eda' : 'awx']
      .filter((_, index, all) => index % 9 === 0 || index > all.length - 4)
      .map((release) => ({ kind, release })),
  );
  const configuration = `extends: production\nclusters: [{platform: ${definition.platforms?.[0] ?? 'k3s'}}]`;
  const property = fc.property(fc.constantFrom(...targets), specs, (target, entries) => {
    const nested = ([path, value]) =>
      path
        .split('.')
        .slice(1)
        .reduceRight(
          (inner, step) => (step.endsWith('[*]') ? { [step.slice(0, -3)]: [inner] } : { [step]: inner }),
          value,
        );
    const spec = formatBlock(Object.assign({ no_log: true }, ...entries.map(nested)));
    const repository = exampleFiles({ ...target, spec, files: { '.github/awx-policy.yml': configuration } });
    repository['kustomization.yaml'] += 'commonAnnotations: {metallb.io/pool: one, cert-manager.io/issuer: two}\n';
    const messages = reviewFiles(repository).findings.map(({ message }) => message);
    expect(messages.filter((message) => message.includes(`\`${definition.id}\` could not judge`))).toEqual([]);
  });
  await fc.assert(property, { seed: 5, numRuns: 6 });
});
