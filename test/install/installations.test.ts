import { describe, expect, test } from 'vitest';
import { awx, documents, installationsOf, object, operatorBase, placeOf, secret } from '../build/support.ts';

const eda = (namespace?) => object('eda.ansible.com/v1alpha1', 'EDA', 'eda', { spec: {} }, namespace);
const summary = ({ release }) => `${release.version} ${release.crdVersion} ${release.certainty}`;
const subscription = (spec, namespace) =>
  object('operators.coreos.com/v1alpha1', 'Subscription', 'operator', { spec }, namespace);

describe('the release', () => {
  const pinned = (project, ref, image) => ({
    'kustomization.yaml': {
      resources: [`github.com/ansible/${project}/config/default${ref && `?ref=${ref}`}`, 'resource.yaml'],
      images: image
        ? [{ name: `quay.io/ansible/${project}`, ...(typeof image === 'string' ? { newTag: image } : image) }]
        : [],
    },
    'resource.yaml': project === 'awx-operator' ? awx() : eda(),
  });

  test.each([
    ['awx-operator', '2.10.0', '2.11.0', '2.11.0 2.10.0 pinned'],
    ['awx-operator', '2.10.0', '', '2.19.1 2.10.0 assumed'],
    ['awx-operator', '2.10.0', 'latest', '2.19.1 2.10.0 assumed'],
    ['awx-operator', '0.14.0', '', '0.14.0 0.14.0 pinned'],
    ['awx-operator', '', '2.10.0', '2.10.0 2.19.1 nearest'],
    ['awx-operator', '2.20.0', '2.20.0', '2.19.1 2.19.1 nearest'],
    ['awx-operator', '2.10.0', '2.10.0-patched', '2.10.0 2.10.0 nearest'],
    ['awx-operator', '2.10.0', { digest: `sha256:${'a'.repeat(64)}` }, '2.10.0 2.10.0 nearest'],
    ['awx-operator', '2.19.1', '2.6-709', '2.19.1 2.19.1 assumed'],
    ['awx-operator', '2.10.0', '${TAG}', '2.10.0 2.10.0 assumed'],
    ['eda-server-operator', '1.0.2', '', '0.0.1 1.0.2 pinned'],
    ['eda-server-operator', 'main', 'main', 'main main pinned'],
    ['eda-server-operator', 'a'.repeat(40), 'sha-abc1234', 'main main nearest'],
  ])('%s at ref %j with image %j is %s', (project, ref, image, expected) => {
    expect(installationsOf(pinned(project, ref, image)).map(summary)).toEqual([expected]);
  });

  test('the configuration applies only where the repository shows none', () => {
    const releases = [
      pinned('awx-operator', '2.10.0', '2.10.0'),
      pinned('awx-operator', '', ''),
      { 'awx.yaml': awx() },
    ].map((files) => summary(installationsOf(files, { awx: '2.5.0' })[0]));
    expect(releases).toEqual(['2.10.0 2.10.0 pinned', '2.5.0 2.5.0 pinned', '2.5.0 2.5.0 pinned']);
  });

  test("the tag in a copy of the operator's source pins nothing", () => {
    const containers = [{ name: 'eda-manager', image: 'controller:latest' }];
    const files = {
      'config/manager/kustomization.yaml': {
        resources: ['manager.yaml'],
        images: [{ name: 'controller', newName: 'quay.io/ansible/eda-server-operator', newTag: '0.0.1' }],
      },
      'config/manager/manager.yaml': object('apps/v1', 'Deployment', 'manager', {
        spec: { template: { spec: { containers } } },
      }),
      'eda.yaml': eda(),
    };
    expect(installationsOf(files).map(summary)).toEqual(['1.0.2 1.0.2 assumed']);
  });

  test('CRDs and Deployment may come from separate bases', () => {
    const resources = ['crd', 'manager'].map((part) => `github.com/ansible/awx-operator/config/${part}?ref=2.9.0`);
    const files = { 'op/kustomization.yaml': { ...operatorBase('2.10.0'), resources }, 'awx.yaml': awx({}, 'awx') };
    expect(installationsOf(files).map(summary)).toEqual(['2.10.0 2.9.0 pinned']);
  });

  test.each([
    [
      'install.sh',
      '# git checkout 1.0.0\ngit clone https://github.com/ansible/awx-operator\ngit checkout tags/2.7.2\n',
      3,
    ],
    ['Makefile', 'AWX_OPERATOR_VERSION ?= 2.7.2\n', 1],
    ['scripts/up.sh', 'helm install op awx-operator/awx-operator \\\n  --version 2.7.2\n', 2],
    ['Makefile', 'V ?= 2.7.2\nup:\n\tkubectl apply -k github.com/ansible/awx-operator/config/default?ref=$(V)\n', 1],
    ['up.sh', 'git clone https://github.com/ansible/awx-operator\nexport TAG=2.7.2\ngit checkout $TAG\n', 2],
    ['up.sh', 'git clone -b 2.7.2 https://github.com/ansible/awx-operator.git\n', 1],
    ['main.tf', 'resource "helm_release" "x" {\n  chart = "awx-operator"\n  version = "2.7.2"\n}\n', 3],
    [
      'play.yml',
      '- helm:\n    chart_version: 0.1.0\n- helm:\n    chart_ref: r/awx-operator\n    chart_version: 2.7.2\n',
      5,
    ],
    ['kustomization.yaml', 'images:\n  - name: quay.io/ansible/awx-operator\n    newTag: 2.7.2\n', 3],
    ['copy/Chart.yaml', 'name: awx-operator\nversion: 0.1.0\nappVersion: 2.7.2\n', 3],
    ['roles/x/defaults/main.yml', 'awx_operator_version: "2.7.2"\n', 1],
  ])('%s improves the assumption', (file, text, line) => {
    const [installation] = installationsOf({ [file]: text, 'awx.yaml': awx() });
    expect([summary(installation), placeOf(installation.release.at)]).toEqual([
      '2.7.2 2.7.2 assumed',
      `${file}:${line}`,
    ]);
  });

  test.each([
    [{}, '2.19.1 2.19.1 assumed'],
    [{ startingCSV: 'awx-operator.v2.5.0', installPlanApproval: 'Manual' }, '2.5.0 2.5.0 pinned'],
  ])('a Subscription with %j', (spec, expected) => {
    const files = {
      'olm.yaml': subscription({ name: 'awx-operator', ...spec }, 'openshift-operators'),
      'awx.yaml': awx({}, 'awx'),
    };
    expect(installationsOf(files).map(summary)).toEqual([expected]);
  });
});

describe('which operator acts', () => {
  test('the one in its namespace, however far', () => {
    const files = {
      'a/kustomization.yaml': operatorBase('2.9.0', 'other'),
      'far/kustomization.yaml': operatorBase('2.10.0'),
      'a/awx.yaml': awx({}, 'awx'),
    };
    expect(installationsOf(files).map(summary)).toEqual(['2.10.0 2.10.0 pinned']);
  });

  test('then the nearest', () => {
    const site = (name, version) => ({
      [`${name}/operator/kustomization.yaml`]: operatorBase(version),
      [`${name}/app/awx.yaml`]: awx({}, 'awx'),
    });
    const installations = installationsOf({ ...site('a', '2.9.0'), ...site('b', '2.10.0') });
    expect(installations.map(summary)).toEqual(['2.9.0 2.9.0 pinned', '2.10.0 2.10.0 pinned']);
    expect(installations[0].inputs.has('b/operator/kustomization.yaml')).toBe(false);
  });

  test.each([
    ['a tie', { 'a/kustomization.yaml': operatorBase('2.9.0'), 'b/kustomization.yaml': operatorBase('2.10.0') }],
    ['one in another namespace', { 'a/kustomization.yaml': operatorBase('2.10.0', 'other') }],
  ])('%s is only assumed', (_, files) => {
    expect(installationsOf({ ...files, 'awx.yaml': awx({}, 'awx') }).map(summary)).toEqual(['2.10.0 2.10.0 assumed']);
  });

  test.each([
    subscription({ name: 'ansible-automation-platform-operator' }, 'aap'),
    object('automationcontroller.ansible.com/v1beta1', 'AutomationController', 'controller', {}, 'aap'),
  ])("$kind shows that an EDA is the commercial platform's", (sign) => {
    expect(installationsOf({ 'platform/sign.yaml': sign, 'eda.yaml': eda('aap') })[0].operatorInstall.commercial).toBe(
      true,
    );
  });
});

describe('Secrets', () => {
  const external = (spec) =>
    object('external-secrets.io/v1', 'ExternalSecret', 'fetch', {
      spec: { ...spec, target: { name: 'login', ...spec.target } },
    });
  const shown = (known) =>
    known && [Object.fromEntries([...known.keys].map(([key, { value }]) => [key, value ?? '?'])), known.complete];
  const login = (files) => shown(installationsOf(files)[0].secrets.get('login'));
  const resource = awx({ admin_password_secret: 'login' }, 'awx');

  test.each([
    [
      object('v1', 'Secret', 'login', { data: { a: 'eA==', b: '${B}' }, stringData: { c: 'ENC[x]' } }),
      [{ a: 'x', b: '?', c: '?' }, true],
    ],
    [external({ data: [{ secretKey: 'a' }] }), [{ a: '?' }, true]],
    [external({ dataFrom: [{}] }), [{}, false]],
    [
      external({ dataFrom: [{}], target: { template: { data: { a: '{{ .x }}', port: '5432' } } } }),
      [{ a: '?', port: '5432' }, true],
    ],
    [
      external({ data: [{ secretKey: 'b' }], target: { template: { mergePolicy: 'Merge', data: { a: 'x' } } } }),
      [{ a: 'x', b: '?' }, true],
    ],
    [
      object('bitnami.com/v1alpha1', 'SealedSecret', 'login', { spec: { encryptedData: { a: 'AgB' } } }),
      [{ a: '?' }, true],
    ],
    [
      object('cert-manager.io/v1', 'Certificate', 'site', { spec: { secretName: 'login' } }),
      [{ 'tls.crt': '?', 'tls.key': '?' }, false],
    ],
    [
      object('secrets.hashicorp.com/v1beta1', 'VaultStaticSecret', 'v', { spec: { destination: { name: 'login' } } }),
      [{}, false],
    ],
    [
      {
        ...secret('login', {}),
        metadata: { name: 'login', annotations: { 'reflector.v1.k8s.emberstack.com/reflects': 'a/b' } },
      },
      [{}, false],
    ],
    [secret('login', { a: 'x' }, 'other'), undefined],
  ])('from $kind: %#', (source, expected) => {
    expect(login({ 'awx.yaml': documents(resource, source) })).toEqual(expected);
  });

  test('one in a far build is found by its effective namespace', () => {
    const files = {
      'apps/awx.yaml': resource,
      'vault/kustomization.yaml': { namespace: 'awx', resources: ['s.yaml'] },
      'vault/s.yaml': secret('login', { a: 'x' }),
    };
    expect(login(files)).toEqual([{ a: 'x' }, true]);
  });

  test("nothing is concluded from a sample, or from another overlay's", () => {
    expect(login({ 'awx.yaml': resource, 'secret.example.yaml': secret('login', { a: 'x' }, 'awx') })).toEqual([
      {},
      false,
    ]);
    expect(
      login({ 'a/awx.yaml': resource, 'b/awx.yaml': documents(resource, secret('login', { a: 'x' }, 'awx')) }),
    ).toBeUndefined();
  });

  test('a generator whose env file is not committed may have any key', () => {
    const kustomization = {
      namespace: 'awx',
      resources: ['awx.yaml'],
      secretGenerator: [{ name: 'login', envs: ['.env'], files: ['a'], options: { disableNameSuffixHash: true } }],
    };
    expect(login({ 'kustomization.yaml': kustomization, 'awx.yaml': resource })).toEqual([{ a: '?' }, false]);
  });
});

test('an installation depends on what shapes it, what it uses and the Secrets beside it, and on nothing else in its build', () => {
  const files = {
    'kustomization.yaml': {
      resources: ['operator', 'one.yaml', 'two.yaml', 'login.yaml', 'port.yaml', 'blog'],
      namespace: 'awx',
      patches: [{ path: 'patch.yaml' }],
    },
    'operator/kustomization.yaml': operatorBase('2.19.1'),
    'one.yaml': awx({ nodeport_port: 30080 }, undefined, 'one'),
    'two.yaml': awx({}, undefined, 'two'),
    'patch.yaml': awx({ replicas: 2 }, undefined, 'two'),
    'login.yaml': secret('one-admin-password', { password: 'x' }),
    'port.yaml': object('v1', 'Service', 'page', { spec: { ports: [{ nodePort: 30080 }] } }),
    'blog/kustomization.yaml': { resources: ['page.yaml'] },
    'blog/page.yaml': object('v1', 'ConfigMap', 'blog'),
  };
  expect(installationsOf(files).map(({ inputs }) => [...inputs].sort())).toEqual([
    ['kustomization.yaml', 'login.yaml', 'one.yaml', 'operator/kustomization.yaml', 'port.yaml'],
    ['kustomization.yaml', 'login.yaml', 'operator/kustomization.yaml', 'patch.yaml', 'two.yaml'],
  ]);
});

test('an installation depends on its Namespace and on the volumes of its storage class', () => {
  const volume = (name) => object('v1', 'PersistentVolume', `disk-${name}`, { spec: { storageClassName: name } });
  const files = {
    'awx.yaml': awx({ postgres_storage_class: 'fast' }, 'awx'),
    'namespace.yaml': object('v1', 'Namespace', 'awx'),
    'fast.yaml': volume('fast'),
    'slow.yaml': volume('slow'),
  };
  const [{ inputs }] = installationsOf({ ...files, 'kustomization.yaml': { resources: Object.keys(files) } });
  expect([...inputs].sort()).toEqual(['awx.yaml', 'fast.yaml', 'kustomization.yaml', 'namespace.yaml']);
});

test('ids are unique, and survive an edit', () => {
  const ids = (spec) => installationsOf({ 'a.yaml': documents(awx(spec), awx()), 'b.yaml': awx() }).map(({ id }) => id);
  expect(new Set(ids({})).size).toBe(3);
  expect(ids({ replicas: 2 })).toEqual(ids({}));
});
