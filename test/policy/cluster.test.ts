import { describe, expect, test } from 'vitest';
import { loadPolicy } from '../../src/policy/load.ts';
import { nodesFor } from '../../src/rules/facts/scheduling.ts';
import { memoryTree } from '../../src/tree/memory.ts';
import { Workspace } from '../../src/workspace/workspace.ts';
import { exampleFiles, reviewFiles } from '../support/repository.ts';

const CONFIG = '.github/awx-policy.yml';
const withFacts = (facts, more = '') => ({
  [CONFIG]: `clusters:\n  - facts: facts.json\n${more}`,
  'facts.json': JSON.stringify(facts),
});
const clusterFrom = (files) => loadPolicy(new Workspace(memoryTree(files))).clusters[0];
const reported = (spec, files) =>
  reviewFiles(exampleFiles({ spec, files })).findings.map(({ severity, rule }) => `${severity} ${rule}`);

const kubeinit = (more = {}) => ({
  ansible_facts: {
    kubeinit_cluster_hostvars: {
      distro: 'okd',
      compute_count: '2',
      controller_count: 1,
      compute_node_ram_size: '8388608',
      network: '10.0.0.0/24',
      gateway: '10.0.0.254',
      authorized_keys: ['ssh-rsa private-matter'],
      groups: { compute_nodes: ['private-matter-01', 'private-matter-02'] },
      ...more,
    },
  },
});

const node = (labels = {}, spec = {}) => ({
  kind: 'Node',
  metadata: { name: 'private-matter', labels },
  spec,
  status: { allocatable: { cpu: '3900m', memory: '8Gi' }, nodeInfo: { kubeletVersion: 'v1.30.2+k3s1' } },
});

describe("kubeinit's facts", () => {
  test('give nodes, platform and network, and no key or host name', () => {
    const cluster = clusterFrom(withFacts(kubeinit()));
    expect(cluster).toMatchObject({
      platform: 'openshift',
      network: { cidr: '10.0.0.0/24', reserved: ['10.0.0.254'] },
    });
    expect(cluster.nodes.map(({ allocatable, taints }) => [allocatable.memory, taints.length])).toEqual([
      ['8388608Ki', 0],
      ['8388608Ki', 0],
      [undefined, 1],
    ]);
    expect(JSON.stringify(cluster)).not.toContain('private-matter');
  });

  test('put pods on the controllers when there are no compute nodes', () => {
    expect(reported('', withFacts(kubeinit({ compute_count: '0' })))).toEqual([]);
  });

  test('show no labels, so a selector is not judged', () => {
    expect(reported('web_node_selector: |\n  pool: any', withFacts(kubeinit()))).toEqual([]);
  });

  test("show the gateway's address to be taken", () => {
    const spec =
      'service_type: LoadBalancer\nservice_annotations: |\n  kube-vip.io/loadbalancerIPs: "10.0.0.9,10.0.0.254"';
    expect(reported(spec, withFacts(kubeinit()))).toEqual(['warning address-outside-network']);
  });
});

describe("kubectl's output", () => {
  test('gives the platform, the version and add-ons, and what is declared wins', () => {
    const items = [node(), { kind: 'APIService', metadata: { name: 'v1.subresources.kubevirt.io' } }];
    expect(clusterFrom(withFacts({ items }))).toMatchObject({
      platform: 'k3s',
      kubernetes: '1.30',
      addons: ['kubevirt'],
    });
    expect(clusterFrom(withFacts({ items }, '    platform: OKD\n    kubernetes: 1.20'))).toMatchObject({
      platform: 'openshift',
      kubernetes: '1.20',
    });
  });

  test('says nothing of a kind that it does not list', () => {
    expect(
      reported(
        'postgres_storage_class: any\ningress_type: ingress\ningress_class_name: any',
        withFacts({ items: [node()] }),
      ),
    ).toEqual([]);
  });

  test('taken during maintenance does not strand pods', () => {
    const taints = [{ key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' }];
    expect(reported('', withFacts({ items: [node({}, { taints })] }))).toEqual([]);
  });

  test('blocks a pod that is too large, unless the cluster autoscales', () => {
    const spec = 'web_resource_requirements: {limits: {cpu: "4"}}';
    expect(reported(spec, withFacts({ items: [node()] }))).toEqual(['error pod-fits-no-node']);
    expect(reported(spec, withFacts({ items: [node()] }, '    autoscales: true'))).toEqual([
      'warning pod-fits-no-node',
    ]);
  });

  test("settles whether the operator's pod needs placing", () => {
    const selector = 'node_selector: |\n  pool: apps';
    expect(reported(selector, withFacts({ items: [node({ pool: 'apps' })] }))).toEqual([]);
    expect(reported(selector, withFacts({ items: [node({ pool: 'apps' }), node()] }))).toEqual([
      'warning operator-not-placed',
    ]);
    const tolerations = ['tolerations', 'postgres_tolerations']
      .map((field) => `${field}: |\n  - {key: apps, operator: Exists}`)
      .join('\n');
    const tainted = node({}, { taints: [{ key: 'apps', effect: 'NoSchedule' }] });
    expect(reported(tolerations, withFacts({ items: [tainted] }))).toEqual(['error operator-not-placed']);
    expect(reported(tolerations, withFacts({ items: [tainted, node()] }))).toEqual([]);
  });
});

test.each(['{"key": private-matter', '{"key": "private-matter"}'])(
  'unusable facts block, and are never quoted: %s',
  (text) => {
    const review = reviewFiles({ ...withFacts({}), 'facts.json': text });
    expect(review.findings).toMatchObject([{ rule: 'invalid-configuration', file: CONFIG, line: 2 }]);
    expect(JSON.stringify(review)).not.toContain('private-matter');
  },
);

test('an overlay chooses its cluster before its base does, and an entry without paths comes last', () => {
  const base = Object.entries(exampleFiles({ spec: 'ingress_type: route' })).map(([path, text]) => [
    `base/${path}`,
    text,
  ]);
  const overlay = (name) => [`${name}/kustomization.yaml`, `namespace: ${name}\nresources: [../base]\n`];
  const clusters =
    'clusters:\n  - {platform: eks}\n  - {paths: [base], platform: k3s}\n  - {paths: [prod], platform: openshift}\n';
  const { findings } = reviewFiles({
    ...Object.fromEntries([...base, overlay('prod'), overlay('lab')]),
    [CONFIG]: clusters,
  });
  expect(findings).toMatchObject([
    { rule: 'route-needs-openshift', installations: ['AWX lab/awx'], message: expect.stringContaining('k3s') },
  ]);
});

test.each([
  [{ tolerations: [{ operator: 'Exists' }] }, true],
  [{ tolerations: [{ key: 'team', value: 'a' }] }, true],
  [{ tolerations: [{ key: 'team', value: 'b' }] }, false],
  [{ tolerations: [{ key: 'team', operator: 'Exists', effect: 'NoExecute' }] }, false],
  [{}, false],
])('a tainted node and %j', (pod, fits) => {
  const taints = [
    { key: 'team', value: 'a', effect: 'NoSchedule' },
    { key: 'soft', effect: 'PreferNoSchedule' },
  ];
  expect(nodesFor(pod, [{ allocatable: {}, taints }]).length > 0).toBe(fits);
});

test.each([
  [{ key: 'cores', operator: 'In', values: ['8'] }, true],
  [{ key: 'cores', operator: 'NotIn', values: ['8'] }, false],
  [{ key: 'gpu', operator: 'NotIn', values: ['8'] }, true],
  [{ key: 'gpu', operator: 'Exists' }, false],
  [{ key: 'gpu', operator: 'DoesNotExist' }, true],
  [{ key: 'cores', operator: 'Gt', values: ['4'] }, true],
  [{ key: 'cores', operator: 'Lt', values: ['4'] }, false],
])('a labelled node and %j', (requirement, fits) => {
  const required = { nodeSelectorTerms: [{ matchExpressions: [requirement] }] };
  const pod = { affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: required } } };
  expect(nodesFor(pod, [{ allocatable: {}, labels: { cores: '8' }, taints: [] }]).length > 0).toBe(fits);
});
