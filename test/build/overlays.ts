import * as fc from 'fast-check';
import { stringify } from 'yaml';
import { awx, documents, object, secret } from './support.ts';

// Generates a base, a component and an overlay. The choices collide often, and some make kustomize fail.

const one = fc.constantFrom;
/** A record in which each field is present about one time in `odds`. */
const sparse = (fields, odds = 3) =>
  fc.record(
    Object.fromEntries(
      Object.entries(fields).map(([key, each]) => [
        key,
        fc.oneof({ arbitrary: fc.constant(undefined), weight: odds - 1 }, { arbitrary: each, weight: 1 }),
      ]),
    ),
  );
const few = (each) => fc.array(each, { minLength: 1, maxLength: 2 });
const yaml = (value) => stringify(value, { aliasDuplicateObjects: false });

const scalar = one(1, 2, '1', 'text', 'yes', true, 'a: 1\nb: 2\n', 'https://awx.example.com/x');
const specPatch = sparse({
  replicas: fc.oneof(scalar, fc.constant(null)),
  hostname: scalar,
  quoted: scalar,
  added: scalar,
  web_resource_requirements: one(
    { limits: { cpu: 2 } },
    { requests: null },
    { $patch: 'replace', limits: { memory: '1Gi' } },
    { $patch: 'delete' },
    {},
  ),
  extra_settings: one([], [{ setting: 'C', value: 3 }]),
});

const podPatch = sparse(
  {
    nodeSelector: fc.constant({ disk: 'ssd' }),
    containers: one(
      [{ name: 'main', env: [{ name: 'B', value: 'b' }] }],
      [{ name: 'side', $patch: 'delete' }],
      [{ name: 'extra', image: 'app:9' }],
      [{ name: 'side', image: 'mirror.example.com:5000/side:2', args: ['x'] }],
      [{ $patch: 'replace' }, { name: 'only', image: 'app' }],
    ),
  },
  2,
);

const mergePatch = fc.oneof(
  specPatch.map((spec) => awx(spec)),
  specPatch.map((spec) => awx(spec)),
  podPatch.map((spec) => object('apps/v1', 'Deployment', 'tool', { spec: { template: { spec } } })),
  one({ ...secret('login', undefined), $patch: 'delete' }, secret('login', { user: 'x' })),
);

const pointer = one(
  '/spec/replicas',
  '/spec/hostname',
  '/spec/added',
  '/spec/extra_settings/0',
  '/spec/extra_settings/-',
  '/spec/extra_settings/0/value',
  '/spec/extra_settings/2',
  '/spec/web_resource_requirements/limits',
  '/metadata/labels/a~1b',
);
const operation = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      op: one('add', 'add', 'replace'),
      path: pointer,
      value: fc.oneof(scalar, fc.constant({ setting: 'D', value: 'd' })),
    }),
  },
  { weight: 1, arbitrary: fc.record({ op: one('remove'), path: pointer }) },
  {
    weight: 1,
    arbitrary: fc.record({
      op: one('copy', 'move'),
      from: one('/spec/hostname', '/spec/extra_settings/1'),
      path: pointer,
    }),
  },
  {
    weight: 1,
    arbitrary: one(
      { op: 'test', path: '/spec/replicas', value: 1 },
      { op: 'replace', path: '/metadata/name', value: 'renamed' },
    ),
  },
);

const target = one(
  { kind: 'AWX' },
  { kind: 'AWX', name: 'awx' },
  { group: 'awx.ansible.com', version: 'v1beta1', kind: 'AWX', name: 'a.*' },
  { kind: 'AWX', name: 'p-awx' },
  { kind: 'AWX', namespace: 'one' },
  { kind: 'AWX|EDA', labelSelector: 'tier in (web,db),!old' },
  { kind: 'AWX', labelSelector: 'team=ops' },
  { kind: 'AWX', annotationSelector: 'note!=kept' },
);

const patch = fc.oneof(
  one({ path: 'merge.yaml' }, { path: 'operations.yaml', target: { kind: 'AWX' } }),
  mergePatch.map((each) => ({ patch: yaml(each) })),
  fc.tuple(specPatch, target, fc.boolean()).map(([spec, target, allowNameChange]) => ({
    patch: yaml(awx(spec, undefined, 'other')),
    target,
    options: { allowNameChange },
  })),
  fc
    .tuple(few(operation), target, fc.boolean())
    .map(([each, target, json]) => ({ patch: json ? JSON.stringify(each) : yaml(each), target })),
);

const replacement = fc.record({
  source: one(
    { kind: 'Service', name: 'tool' },
    { kind: 'Deployment', fieldPath: 'spec.template.spec.volumes.[name=site].configMap.name' },
    { kind: 'ConfigMap', name: 'site', fieldPath: 'data.host' },
    { kind: 'ConfigMap', name: 'site', fieldPath: 'data.host', options: { delimiter: '.', index: 1 } },
  ),
  targets: few(
    fc.record({
      select: one({ kind: 'AWX' }, { kind: 'AWX', name: 'awx' }, { kind: 'AWX', labelSelector: 'team=ops' }),
      reject: one([], [], [{ name: 'p-awx' }]),
      fieldPaths: few(
        one(
          'spec.hostname',
          'spec.extra_settings.[setting=A].value',
          'spec.extra_settings.*.value',
          'spec.extra_settings.[setting=N].value',
          'spec.made.up',
          'metadata.annotations.[a.b/c]',
        ),
      ),
      options: one(
        {},
        { create: true },
        { create: true },
        { delimiter: '.', index: 0, create: true },
        { delimiter: '.', index: 7, create: true },
      ),
    }),
  ),
});

const generator = (behaviors) =>
  fc.record({
    behavior: one(...behaviors),
    literals: one(['password=a<b>&c'], ['host="db.example.com"', 'empty='], [`long=${'x'.repeat(120)}`]),
    files: one([], ['note.txt'], ['key=note.txt']),
    envs: one([], ['settings.env']),
    options: one({}, { disableNameSuffixHash: true }, { labels: { made: 'here' } }),
  });

const changes = (amends) =>
  sparse(
    {
      namespace: one('one', 'two'),
      namePrefix: one('p-'),
      nameSuffix: one('-s'),
      commonLabels: fc.constant({ team: 'ops' }),
      commonAnnotations: fc.constant({ note: 'kept' }),
      labels: few(
        fc.record({
          pairs: one({ tier: 'db' }, { old: 'yes please' }),
          includeSelectors: fc.boolean(),
          includeTemplates: fc.boolean(),
        }),
      ),
      images: few(
        one(
          { name: 'app', newTag: 'v2' },
          { name: 'app', newName: 'mirror/app' },
          { name: 'side', digest: 'sha256:abc' },
          { name: 'mirror/app', newName: 'app', newTag: 'v3', digest: 'sha256:def' },
        ),
      ),
      replicas: fc.constant([{ name: 'tool', count: 3 }]),
      patches: few(patch),
      patchesStrategicMerge: mergePatch.map((each) => [yaml(each)]),
      patchesJson6902: few(operation).map((each) => [{ target: { kind: 'AWX', name: 'awx' }, patch: yaml(each) }]),
      replacements: few(replacement),
      ...(amends && {
        generatorOptions: one({ disableNameSuffixHash: true }, { annotations: { by: 'generator' } }),
        secretGenerator: generator(['merge', 'replace']).map((each) => [{ name: 'database', ...each }]),
        configMapGenerator: generator(['merge', 'merge', 'replace']).map((each) => [{ name: 'site', ...each }]),
      }),
    },
    4,
  );

const RESOURCES = documents(
  {
    ...awx({
      replicas: 1,
      quoted: '1',
      hostname: 'awx.example.com',
      route_host: 'on.$(SERVICE)',
      postgres_configuration_secret: 'database',
      admin_password_secret: 'login',
      image_pull_secrets: ['login', 'database'],
      web_resource_requirements: { requests: { cpu: '1' } },
      extra_settings: [
        { setting: 'A', value: 'a.b' },
        { setting: 'B', value: 'c' },
      ],
    }),
    metadata: { name: 'awx', labels: { tier: 'web' } },
  },
  object('v1', 'Namespace', 'system'),
  object('v1', 'Service', 'tool', { spec: { selector: { app: 'tool' } } }),
  secret('login', { password: 'x' }),
  object('apps/v1', 'Deployment', 'tool', {
    spec: {
      template: {
        spec: {
          containers: [
            {
              name: 'main',
              image: 'app:1',
              env: [{ name: 'A', value: '$(SERVICE)' }],
              envFrom: [{ secretRef: { name: 'database' } }],
            },
            { name: 'side', image: 'side' },
          ],
          volumes: [{ name: 'site', configMap: { name: 'site' } }],
        },
      },
    },
  }),
);

const CONFIGURATION = {
  nameReference: [
    {
      kind: 'Secret',
      fieldSpecs: ['postgres_configuration_secret', 'image_pull_secrets'].map((field) => ({
        kind: 'AWX',
        path: `spec/${field}`,
      })),
    },
  ],
  varReference: [{ kind: 'AWX', path: 'spec/route_host' }],
};

const withData = (directory) => ({
  [`${directory}/merge.yaml`]: yaml(awx({ service_labels: 'a: b\n' })),
  [`${directory}/operations.yaml`]: yaml([{ op: 'add', path: '/spec/ingress_annotations', value: 'a: b\n' }]),
  [`${directory}/note.txt`]: 'two\nlines\n',
  [`${directory}/settings.env`]: '# note\nA=1\n  B="two" \n\n',
});

export const overlays = fc
  .record({
    base: changes(false),
    component: changes(true),
    overlay: changes(true),
    secret: generator(['create']),
    extras: sparse(
      {
        configurations: fc.constant(['configuration.yaml']),
        vars: fc.constant([{ name: 'SERVICE', objref: { apiVersion: 'v1', kind: 'Service', name: 'tool' } }]),
      },
      2,
    ),
    components: one([], ['../component']),
  })
  .map(({ base, component, overlay, secret, extras, components }) => ({
    'base/kustomization.yaml': yaml({
      resources: ['resources.yaml'],
      secretGenerator: [{ name: 'database', ...secret }],
      configMapGenerator: [{ name: 'site', literals: ['host=site.example.org'] }],
      ...extras,
      ...base,
    }),
    'base/resources.yaml': RESOURCES,
    'base/configuration.yaml': yaml(CONFIGURATION),
    'component/kustomization.yaml': yaml({
      apiVersion: 'kustomize.config.k8s.io/v1alpha1',
      kind: 'Component',
      ...component,
    }),
    'overlay/kustomization.yaml': yaml({ resources: ['../base'], components, ...overlay }),
    ...withData('base'),
    ...withData('component'),
    ...withData('overlay'),
  }));
