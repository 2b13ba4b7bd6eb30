import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/model/limits.ts';
import { below } from '../../src/model/ref.ts';
import { awx, buildsOf, gapsOf, installationsOf, object, operatorBase, placeOf, secret, specOf } from './support.ts';

const AWX_TEXT = 'apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata:\n  name: awx\nspec:\n';

const overlay = (fields, more = {}, spec = { replicas: 1 }) => ({
  'base/kustomization.yaml': operatorBase('2.19.1', 'awx', ['awx.yaml']),
  'base/awx.yaml': awx(spec),
  'prod/kustomization.yaml': { resources: ['../base'], ...fields },
  ...more,
});

const field = ({ resource }, name) => below({ root: resource.node, path: ['spec'] }, name);

describe('origins', () => {
  test('a patched value is blamed on the patch, and the rest on the base', () => {
    const files = overlay({ patches: [{ path: 'patch.yaml' }] }, { 'prod/patch.yaml': `${AWX_TEXT}  hostname: a\n` });
    const [installation] = installationsOf(files);
    expect(placeOf(field(installation, 'hostname'))).toBe('prod/patch.yaml:6');
    expect(placeOf(field(installation, 'replicas'))).toBe('base/awx.yaml:6');
  });

  test('an inline operation is blamed on its own line', () => {
    const text = `resources: [../base]
patches:
  - target: {kind: AWX}
    patch: |
      - op: replace
        path: /spec/replicas
        value: 3
`;
    const [installation] = installationsOf(overlay({}, { 'prod/kustomization.yaml': text }));
    expect(placeOf(field(installation, 'replicas'))).toBe('prod/kustomization.yaml:7');
  });

  test("a generator's files are confidential, and its keys point into them", () => {
    const files = overlay(
      {
        secretGenerator: [{ name: 'awx-admin-password', envs: ['login.env'] }],
        generatorOptions: { disableNameSuffixHash: true },
        namespace: 'awx',
      },
      { 'prod/login.env': '# note\npassword=made-up\n' },
    );
    const { value, at } = installationsOf(files)[0].secrets.get('awx-admin-password').keys.get('password');
    expect([value, placeOf(at)]).toEqual(['made-up', 'prod/login.env:2']);
    expect(at.root.entries.get('data').node.entries.get('password').node.origin.source.confidential).toBe(true);
  });
});

describe('habits of kustomize that change what the operator gets', () => {
  const patched = (spec, base) =>
    specOf(installationsOf(overlay({ patches: [{ patch: `${AWX_TEXT}${spec}` }] }, {}, base))[0]);

  test('a block that ends an inline patch loses its newline', () => {
    expect(patched('  ingress_annotations: |\n    a: b\n', {}).ingress_annotations).toBe('a: b');
  });

  test('a merge patch keeps the quotes of the value that it replaces', () => {
    expect(patched('  a: 2\n  b: 2\n', { a: '1', b: 1 })).toEqual({ a: '2', b: 2 });
  });

  test('`yes` is a boolean in a patch operation, and text in a merge patch', () => {
    const operations = { target: { kind: 'AWX' }, patch: '- {op: add, path: /spec/a, value: yes}' };
    expect(specOf(installationsOf(overlay({ patches: [operations] }))[0]).a).toBe(true);
    expect(patched('  a: yes\n', {}).a).toBe('yes');
  });
});

describe("the operators' remote bases", () => {
  const installOf = (url, fields = {}) =>
    buildsOf({ 'kustomization.yaml': { resources: [url], ...fields } })[0].operators[0];

  test.each([
    ['github.com/ansible/awx-operator/config/default?ref=2.10.0', 'awx', '2.10.0'],
    ['https://github.com/ansible/awx-operator.git//config/default/?timeout=90&ref=2.10.0', 'awx', '2.10.0'],
    ['git@github.com:ansible/awx-operator.git/config/default?version=2.10.0', 'awx', '2.10.0'],
    ['ssh://git@git.example.com/mirrors/awx-operator//config/crd?ref=2.10.0', 'awx', '2.10.0'],
    ['github.com/ansible/awx-operator/config/default', 'awx', 'devel'],
    ['https://raw.githubusercontent.com/ansible/awx-operator/refs/tags/0.9.0/deploy/awx-operator.yaml', 'awx', '0.9.0'],
    ['github.com/ansible/eda-server-operator/config/default', 'eda', 'main'],
    ['https://github.com/ansible/eda-server-operator/releases/download/1.0.2/operator.yaml', 'eda', '1.0.2'],
  ])('%s', (url, operator, crds) => {
    expect(installOf(url)).toMatchObject({ operator, crds: { text: crds } });
  });

  const BASE = 'github.com/ansible/awx-operator/config/default?ref=2.19.1';
  const podOf = (install) => install.deployment.node.value.spec.template.spec;

  test("EDA's main branch has its own namespace, and no sidecar", () => {
    const install = installOf('github.com/ansible/eda-server-operator/config/default?ref=main');
    expect([install.namespace, podOf(install).containers.map(({ name }) => name)]).toEqual(['eda', ['eda-manager']]);
  });

  test('a mirror without a tag pins nothing', () => {
    const install = installOf(BASE, { images: [{ name: 'quay.io/ansible/awx-operator', newName: 'mirror/operator' }] });
    expect(install.image).toBeUndefined();
    expect(podOf(install).containers[1].image).toBe('mirror/operator:latest');
  });

  test('the pin stays on `newTag` when an overlay changes only the registry', () => {
    const files = overlay({ images: [{ name: 'quay.io/ansible/awx-operator', newName: 'mirror/awx-operator' }] });
    expect(installationsOf(files)[0].release.at.path).toEqual(['images', 0, 'newTag']);
  });

  test('a patch reaches the Deployment, by its present or its first name', () => {
    const patch = (name, namespace, spec) => ({
      patch: JSON.stringify(object('apps/v1', 'Deployment', name, { spec: { template: { spec } } }, namespace)),
    });
    const install = installOf(BASE, {
      patches: [
        patch('controller-manager', 'system', { nodeSelector: { disk: 'ssd' } }),
        patch('awx-operator-controller-manager', 'awx', {
          containers: [{ name: 'awx-manager', image: 'mirror/awx-operator:2.19.0' }],
        }),
      ],
    });
    expect([podOf(install).nodeSelector, install.image.text]).toEqual([{ disk: 'ssd' }, '2.19.0']);
  });

  test('patches for what is not modelled are no failures', () => {
    const patches = [
      { patch: JSON.stringify({ ...object('v1', 'Namespace', 'awx'), $patch: 'delete' }) },
      { target: { kind: 'Deployment' }, patch: '- {op: remove, path: /spec/template/spec/imagePullSecrets}' },
    ];
    expect(gapsOf(overlay({ patches }))).toEqual([]);
  });
});

describe('where kustomize would stop', () => {
  test.each([
    [{ resources: ['../base', 'secret.yml'] }, '`prod/secret.yml` is not in the repository'],
    [{ resources: ['../base', '../../elsewhere'] }, 'outside the repository'],
    [{ resources: ['../base', '/etc/passwd'] }, 'outside the repository'],
    [{ resources: ['../base', '.'] }, 'includes this kustomization again'],
    [{ resources: ['../base', '../base'] }, 'in the build twice'],
    [{ components: ['../base'] }, '`kind: Component`'],
    [{ patchs: [] }, 'did you mean `patches`'],
    [{ patches: ['patch.yaml'] }, 'must be a map'],
    [{ images: [{ name: 'x', newTag: 2.1 }] }, 'needs quotes'],
    [{ patches: [{ patch: JSON.stringify(awx({}, undefined, 'other')) }] }, 'the build has none'],
    [{ patches: [{ patch: JSON.stringify(awx({ replicas: { a: 1 } })) }] }, 'from a scalar into a map'],
    [{ patches: [{ target: { kind: 'AWX' }, patch: '- {op: remove, path: /spec/x}' }] }, '`/spec/x` does not exist'],
    [{ secretGenerator: [{ name: 'tls', files: ['tls.key'] }] }, '`prod/tls.key` is not in the repository'],
  ])('%j', (fields, reason) => {
    const files = overlay(fields);
    expect(gapsOf(files)[0]).toMatchObject({ reason: expect.stringContaining(reason), failsAt: expect.anything() });
    expect(installationsOf(files)).toHaveLength(1);
  });

  test.each([
    [{ '.gitignore': '*.key\n' }, false],
    [{ 'prod/.gitignore': '/private/\n' }, false],
    [{ '.gitignore': '*.key\n', 'prod/.gitignore': '!tls.key\n' }, true],
  ])('a missing file under %j fails: %s', (ignores, fails) => {
    const gaps = gapsOf(overlay({ secretGenerator: [{ name: 'tls', files: ['private/tls.key'] }] }, ignores));
    expect(gaps.map((gap) => gap.failsAt !== undefined)).toEqual([fails]);
  });

  test('two kustomizations that include each other are still reviewed', () => {
    const files = overlay({}, { 'base/kustomization.yaml': { resources: ['awx.yaml', '../prod'] } });
    expect(installationsOf(files)).toHaveLength(1);
    expect(gapsOf(files)[0].reason).toContain('again');
  });

  test('bases nested past the limit', () => {
    const depth = LIMITS.includeDepth + 2;
    const chain = Array.from({ length: depth }, (_, index) => [
      `d${index}/kustomization.yaml`,
      { resources: [index + 1 < depth ? `../d${index + 1}` : 'awx.yaml'] },
    ]);
    const gaps = gapsOf({
      ...Object.fromEntries(chain),
      [`d${depth - 1}/awx.yaml`]: awx(),
      'd0/kustomization.yaml': operatorBase('2.19.1', 'awx', ['../d1']),
    });
    expect(gaps[0].reason).toContain(`more than ${LIMITS.includeDepth} deep`);
  });

  test('bases that double at each level are refused quickly', () => {
    const levels = Array.from({ length: 18 }, (_, index) => [
      [`l${index}/kustomization.yaml`, { resources: ['a', 'b', 'absent.yaml'] }],
      ...['a', 'b'].map((side) => [
        `l${index}/${side}/kustomization.yaml`,
        { resources: [`../../l${index + 1}`], namePrefix: side },
      ]),
    ]);
    const files = {
      ...Object.fromEntries(levels.flat()),
      'l18/kustomization.yaml': { resources: ['awx.yaml'] },
      'l18/awx.yaml': awx(),
    };
    expect(() => buildsOf(files)).toThrow(/kustomization\.yaml.*more than/);
  });

  test('components that double at each level are refused quickly', () => {
    const levels = Array.from({ length: 30 }, (_, index) => [
      `c${index}/kustomization.yaml`,
      { kind: 'Component', components: [`../c${index + 1}`, `../c${index + 1}`] },
    ]);
    expect(() => buildsOf(overlay({ components: ['../c0'] }, Object.fromEntries(levels)))).toThrow(/more than/);
  });
});

describe('what is not modelled is said', () => {
  test.each([
    [{ resources: ['../base', 'https://example.com/more.yaml'] }, 'not fetched'],
    [{ transformers: ['apiVersion: example.com/v1\nkind: Rewriter\n'] }, '`Rewriter` is not run'],
    [{ generators: ['apiVersion: example.com/v1\nkind: Maker\n'] }, '`Maker` is not run'],
    [{ openapi: { path: 'schema.json' } }, 'custom schemas'],
  ])('%j', (fields, reason) => {
    expect(gapsOf(overlay(fields))).toEqual([
      { file: 'prod/kustomization.yaml', reason: expect.stringContaining(reason) },
    ]);
  });

  test('a Secret that a git-ignored patch may fill in has no known values', () => {
    const files = overlay(
      { resources: ['../base', 'login.yaml'], patches: [{ path: 'private.yaml' }] },
      { 'prod/login.yaml': secret('login', { password: 'replace-me' }), '.gitignore': 'private.yaml\n' },
    );
    const { keys, complete } = installationsOf(files)[0].secrets.get('login');
    expect([keys.get('password').value, complete]).toEqual([undefined, false]);
  });

  test('KSOPS shows the keys of its Secrets', () => {
    const files = overlay(
      { generators: ['ksops.yaml'] },
      {
        'prod/ksops.yaml': object('viaduct.ai/v1', 'ksops', 'secrets', { files: ['login.enc.yaml'] }),
        'prod/login.enc.yaml': secret('login', { password: 'ENC[AES256_GCM,data:eA==,type:str]' }),
      },
    );
    expect(installationsOf(files)[0].secrets.get('login').keys.get('password')).not.toHaveProperty('value');
  });
});
