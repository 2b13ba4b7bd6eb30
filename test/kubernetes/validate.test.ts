import { describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { mutants } from '../../scripts/parity/apiserver/mutate.ts';
import { renderOriginals } from '../../scripts/parity/apiserver/originals.ts';
import { skippingTwins } from '../../src/kubernetes/twins.ts';
import { validateObject } from '../../src/kubernetes/validate.ts';
import { formatPath } from '../../src/model/value.ts';

const flow = (text) => parse(`{${text}}`);
const object = (kind, apiVersion, text) => ({ apiVersion, kind, metadata: { name: 'a' }, ...flow(text) });

function deployment({ pod = '', container = '', spec = '', annotations = '' }) {
  const metadata = { labels: { app: 'a' }, annotations: flow(annotations) };
  const containers = [{ name: 'web', image: 'awx', ...flow(container) }];
  const template = { metadata, spec: { containers, ...flow(pod) } };
  return {
    ...object('Deployment', 'apps/v1', ''),
    spec: { selector: { matchLabels: { app: 'a' } }, template, ...flow(spec) },
  };
}

/** Each violation as its outcome and the end of its path. */
const verdict = (value) =>
  validateObject(value)
    .map(
      ({ outcome, path }) =>
        `${outcome} ${formatPath(path).replace(/^spec\.(?:template\.spec\.(?:containers\[0]\.)?)?/, '')}`,
    )
    .join('; ');

const cases = (title, build, rows) =>
  describe(title, () => test.each(rows)('%s', (text, expected) => expect(verdict(build(text))).toBe(expected)));

cases('containers', (container) => deployment({ container }), [
  ['env: null, resources: null, args: [null]', ''],
  ['env: [{name: A, value: true}]', 'refused env[0].value'],
  ['env: [null]', 'refused env[0].name'],
  ['env: [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: status.podIP}}}]', 'refused env[0].valueFrom'],
  ['env: [{name: A, value: "", valueFrom: {fieldRef: {fieldPath: status.podIP}}}]', ''],
  [
    'env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}]',
    'refused env[0].valueFrom.fieldRef.fieldPath',
  ],
  ['env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1024Ki}}}]', ''],
  [
    'env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "+1"}}}]',
    'refused env[0].valueFrom.resourceFieldRef.divisor',
  ],
  [
    'env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: "1e-3"}}}]',
    'refused env[0].valueFrom.resourceFieldRef.divisor',
  ],
  ['env: [{name: A}, {name: A}]', 'altered env[1].name'],
  ['envFrom: [{secretRef: {name: ""}}]', 'refused envFrom[0].secretRef.name'],
  ['resources: {requests: {cpu: 1000m}, limits: {cpu: 1}}', ''],
  ['resources: {requests: {memory: 1Gi}, limits: {memory: 1G}}', 'refused resources.requests.memory'],
  ['resources: {requests: {example.com/gpu: 1}}', 'refused resources.requests.example.com/gpu'],
  ['resources: {limits: {storage: 1Gi}}', 'refused resources.limits.storage'],
  ['resources: {limits: {memory: 512m}}', 'altered resources.limits.memory'],
  ['ports: [{containerPort: 2147483648}]', 'refused ports[0].containerPort'],
  ['readinessProbe: {exec: {}}', 'refused readinessProbe.exec.command'],
  ['livenessProbe: {tcpSocket: {port: "80"}}', 'refused livenessProbe.tcpSocket.port'],
  [
    'securityContext: {privileged: true, allowPrivilegeEscalation: false}',
    'refused securityContext.allowPrivilegeEscalation',
  ],
  ['securityContext: {runAsNonRoot: true, runAsUser: 0}', 'stalls securityContext.runAsNonRoot'],
  ['volumeMounts: [{name: data, mountPath: /a}]', 'refused volumeMounts[0].name'],
]);

cases('pods', (pod) => deployment({ pod }), [
  ['volumes: [{name: a}]', 'altered volumes[0]'],
  ['volumes: [{name: a, emptyDir: {}}, {name: a, emptyDir: {}}]', 'refused volumes[1].name'],
  ['volumes: [{name: a, emptyDir: {}, hostPath: {path: /a}}]', 'refused volumes[0].hostPath'],
  ['volumes: [{name: a, secret: {secretName: a, defaultMode: 644}}]', 'refused volumes[0].secret.defaultMode'],
  ['volumes: [{name: a, configMap: {name: My_Map}}]', 'stalls volumes[0].configMap.name'],
  ['volumes: [{name: a, configMap: {name: My_Map, optional: true}}]', ''],
  ['volumes: [{name: a, nfs: {server: a, path: export}}]', 'refused volumes[0].nfs.path'],
  ['volumes: [{name: a_b, image: {}}]', 'altered volumes[0].image'],
  [
    'volumes: [{name: a, ephemeral: {volumeClaimTemplate: {metadata: {finalizers: []}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]',
    'refused volumes[0].ephemeral.volumeClaimTemplate.metadata.finalizers',
  ],
  ['tolerations: [{operator: Exists}]', ''],
  ['tolerations: [{key: a, operator: Exists, value: b}]', 'refused tolerations[0].value'],
  ['tolerations: [{key: a, effect: NoSchedule, tolerationSeconds: 1}]', 'refused tolerations[0].tolerationSeconds'],
  [
    'topologySpreadConstraints: [{maxSkew: 1, topologyKey: a}]',
    'refused topologySpreadConstraints[0].whenUnsatisfiable',
  ],
  ['hostAliases: [{ip: db.example.com}]', 'refused hostAliases[0].ip'],
  ['securityContext: {capabilities: {}}', 'unknown securityContext.capabilities'],
  ['nodeSelector: {a: null}', ''],
  ['serviceAccount: a/b', 'refused serviceAccount'],
  ['serviceAccount: a/b, serviceAccountName: a', ''],
]);

cases('one violation for each mistake', (pod) => deployment({ pod }), [
  ['tolerations: [{key: 5}]', 'refused tolerations[0].key'],
  ['tolerations: [{operater: Exists}]', 'refused tolerations[0].operater'],
  ['volumes: [{name: a, configmap: {name: a}}]', 'unknown volumes[0].configmap'],
  ['volumes: [{name: a, secret: {name: a}}]', 'refused volumes[0].secret.name'],
  ['volumes: [{name: a, secret: a}]', 'refused volumes[0].secret'],
]);

cases('placeholders', (text) => deployment({ pod: text, container: 'volumeMounts: [{name: a, mountPath: /a}]' }), [
  ['volumes: "${VOLUMES}"', ''],
  ['volumes: [{name: "${NAME}", secret: "${SOURCE}"}]', ''],
  ['volumes: [{name: a, emptyDir: {sizeLimit: <unknown>}}], nodeSelector: {"${KEY}": "${VALUE}"}', ''],
  ['volumes: [{name: a, emptyDir: {}}], nodeSelector: {a b: "${VALUE}"}', 'refused nodeSelector.a b'],
]);

cases('pod annotations', (annotations) => deployment({ annotations }), [
  [`scheduler.alpha.kubernetes.io/tolerations: '[{"OPERATOR": "Exists"}]'`, ''],
  [
    'scheduler.alpha.kubernetes.io/tolerations: a',
    'refused template.metadata.annotations.scheduler.alpha.kubernetes.io/tolerations',
  ],
  [
    'container.apparmor.security.beta.kubernetes.io/task: unconfined',
    'refused template.metadata.annotations.container.apparmor.security.beta.kubernetes.io/task',
  ],
]);

cases('deployments', (spec) => deployment({ spec }), [
  ['replicas: -1', 'refused replicas'],
  ['selector: {matchLabels: {app: b}}', 'refused template.metadata.labels.app'],
  ['strategy: {type: Recreate, rollingUpdate: {}}', 'refused strategy.rollingUpdate'],
  ['strategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: 0}}', 'refused strategy.rollingUpdate.maxUnavailable'],
]);

cases('services', (text) => object('Service', 'v1', text), [
  ['spec: {clusterIP: None}', ''],
  ['spec: {}', 'refused ports'],
  ['spec: {type: NodePort, ports: [{port: 80, nodePort: 29999}]}', 'refused ports[0].nodePort'],
  ['spec: {ports: [{port: 80}], loadBalancerClass: a}', 'refused loadBalancerClass'],
  [
    'metadata: {name: a, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: 192.0.2.1}}, spec: {type: LoadBalancer, ports: [{port: 80}]}',
    'refused metadata.annotations.service.beta.kubernetes.io/load-balancer-source-ranges',
  ],
  ['spec: {clusterIP: None}, status: 0', 'refused status'],
]);

cases('ingresses', (text) => object('Ingress', 'networking.k8s.io/v1', text), [
  ['spec: {rules: [{host: "*.example.com"}]}', ''],
  ['spec: {rules: [{host: 192.0.2.1}]}', 'refused rules[0].host'],
  ['spec: {rules: [{}], tls: [{hosts: [null]}]}', 'refused tls[0].hosts[0]'],
  ['apiVersion: extensions/v1beta1, spec: {rules: [{}]}', 'refused apiVersion'],
]);

cases('routes', (text) => object('Route', 'route.openshift.io/v1', text), [
  ['spec: {host: a.example.com, to: {name: a}, tls: {termination: edge}}', ''],
  [`spec: {host: ${'a'.repeat(64)}.example.com, to: {name: a}}`, 'refused host'],
]);

cases('secrets', (text) => object('Secret', 'v1', text), [
  ['data: {a: "YW\\nJj"}', ''],
  ['data: {a: YQ}', 'refused data.a'],
  ['stringData: {a/b: c}', 'refused stringData.a/b'],
  ['type: kubernetes.io/tls, data: {tls.crt: YQ==}, stringData: {tls.key: a}', ''],
  ['type: kubernetes.io/tls, data: {tls.crt: YQ==}', 'refused type'],
  [
    'type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "[]"}',
    'refused stringData..dockerconfigjson',
  ],
  [
    'metadata: {name: a, ownerReferences: [{apiVersion: v1, kind: A, name: a}]}',
    'refused metadata.ownerReferences[0].uid',
  ],
]);

test('counts the size of data in bytes', () => {
  const configMap = (text) => ({ ...object('ConfigMap', 'v1', ''), data: { a: text.repeat(600_000) } });
  expect([verdict(configMap('a')), verdict(configMap('é'))]).toEqual(['', 'refused ']);
});

test('finds no failure in what the renderers make of valid specs, and judges any mutant of it', () => {
  const originals = renderOriginals();
  const fails = (value) => validateObject(value).some(({ outcome }) => outcome === 'refused' || outcome === 'stalls');
  expect(originals.filter(fails)).toEqual([]);
  const failing = [...mutants(originals, 1, 400)].filter((mutant) => fails(mutant.object));
  expect(failing.length).toBeGreaterThan(150);
  expect(failing.length).toBeLessThan(300);
}, 30_000);

describe('twins', () => {
  const within = (namespace, value) => ({ ...value, metadata: { ...value.metadata, namespace } });

  test('are judged once, unless a namespace is invalid', () => {
    const judge = vi.fn(validateObject);
    const verdicts = ['a', 'b', 'C'].map((namespace) => within(namespace, deployment({}))).map(skippingTwins(judge));
    expect(verdicts.map(({ length }) => length)).toEqual([0, 0, 1]);
    expect(judge).toHaveBeenCalledTimes(2);
  });

  test('never lend their verdict to an object that differs', () => {
    const original = within('a', deployment({ container: 'env: [{name: A, value: b}]' }));
    const validate = skippingTwins(validateObject);
    for (const { object: mutant } of mutants([original], 2, 300)) {
      expect(validate(original)).toEqual([]);
      expect(validate(mutant)).toEqual(validateObject(mutant));
    }
  });
});
