import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDocument } from 'yaml';
import { evaluate } from '../../src/review/evaluate.ts';
import { prepare } from '../../src/review/prepare.ts';
import { memoryTree } from '../../src/tree/memory.ts';
import { recorded } from '../support/recordings.ts';
import { exampleFiles } from '../support/repository.ts';
import { DATABASE, secretFile } from './support.ts';

function renderingOf(files) {
  const { head, policy } = prepare({ head: memoryTree(files) });
  const [installation] = head.installations.filter(({ resource }) => resource.kind === 'AWX');
  const { objects, problems } = evaluate(installation, policy).rendering;
  const placeOf = ({ root, path }) => [root === installation.resource.node || root.value.kind, path];
  return {
    values: objects.map(({ value }) => value),
    links: objects.map(({ links }) => links.map(({ from, ...link }) => [link, placeOf(from)])),
    problems: problems.map(({ message, at }) => [message, placeOf(at)]),
  };
}

/** A resource of another name shares nothing with the next. */
const STRANGER = exampleFiles({
  spec: '',
  files: { 'awx.yaml': '{apiVersion: awx.ansible.com/v1beta1, kind: AWX, metadata: {name: stranger}}' },
});

function expectNoInfluence(earlier, later) {
  const [alone, afterwards] = [[STRANGER], [STRANGER, earlier]].map((before) => {
    for (const files of before) renderingOf(files);
    return JSON.stringify(renderingOf(later));
  });
  expect(afterwards).toBe(alone);
}

test('overlays that differ only in the web container share the task pod', () => {
  const [one, other] = ['a', 'b']
    .map((value) => renderingOf(exampleFiles({ spec: `web_extra_env: "- {name: SITE, value: ${value}}"` })))
    .map(({ values }) => values.find(({ metadata }) => metadata.name === 'awx-task').spec.template.spec);
  expect(other).toBe(one);
});

const withDatabase = (changes) => ({
  spec: 'postgres_configuration_secret: db',
  files: secretFile('db', { ...DATABASE, type: 'managed', ...changes }),
});
const withBundle = (key) => ({ spec: 'bundle_cacert_secret: ca', files: secretFile('ca', { [key]: 'made-up' }) });
const PROJECTS = { spec: 'projects_persistence: true' };
const relating = (image) => {
  const files = exampleFiles({ spec: '' });
  const patch = `[{op: add, path: /spec/template/spec/containers/1/env/-, value: {name: RELATED_IMAGE_AWX_REDIS, value: ${image}}}]`;
  files['kustomization.yaml'] += `patches:\n  - target: {kind: Deployment}\n    patch: '${patch}'\n`;
  return { files };
};

test.each([
  ['the release', { spec: '', release: '2.18.0' }, { spec: '' }],
  ['the platform', { ...PROJECTS, files: { '.github/awx-policy.yml': 'clusters: [{platform: openshift}]' } }, PROJECTS],
  ["a Secret's value", withDatabase({ port: '5433' }), withDatabase({})],
  ["a Secret's keys", withBundle('ca.crt'), withBundle('bundle-ca.crt')],
  ["the operator's images", relating('one'), relating('two')],
  [
    'the order of keys',
    ...['a: 1, b: 2', 'b: 2, a: 1'].map((keys) => ({ spec: `security_context_settings: {${keys}}` })),
  ],
  [
    'a field that an expression names',
    ...['a', 'b'].map((user) => ({ spec: `admin_user: ${user}\ntask_args: ["x{{ admin_user }}"]` })),
  ],
])('nothing carries over between resources that differ in %s', (_, ...examples) => {
  const [one, other] = examples.map(exampleFiles);
  expect(JSON.stringify(renderingOf(one))).not.toBe(JSON.stringify(renderingOf(other)));
  expectNoInfluence(one, other);
  expectNoInfluence(other, one);
});

test('nothing carries over from a resource that differs in a few fields', async () => {
  const specs = ['render', 'faults']
    .flatMap(recorded)
    .map(([, { files }]) => parseDocument(files['awx.yaml'] ?? ''))
    .flatMap((document) => (document.get('kind') === 'AWX' && !document.errors.length && document.toJS().spec) || []);
  const fields = fc.constantFrom(...specs.flatMap(Object.entries));
  const filesOf = (release, entries) => exampleFiles({ release, spec: JSON.stringify(Object.fromEntries(entries)) });
  const property = fc.property(
    fc.constantFrom('1.4.0', '2.7.2', '2.19.1', '2.19.1'),
    fc.constantFrom(...specs.map(Object.entries)),
    fc.array(fields, { maxLength: 2 }),
    fc.array(fields, { maxLength: 2 }),
    (release, base, one, other) =>
      expectNoInfluence(filesOf(release, [...base, ...one]), filesOf(release, [...base, ...other])),
  );
  await fc.assert(property, { seed: 7, numRuns: 150 });
});
