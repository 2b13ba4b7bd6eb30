import { LABEL } from '../common/labels.ts';
import { doubleQuoted } from '../toolkit/index.ts';
import { placementOf, replicasOf, resourcesOf } from './components.ts';
import { type Eda, MANAGER } from './context.ts';
import { imageOf } from './images.ts';
import { pullSecretsOf } from './pods.ts';

const PORT = 6379;

const PROBE = {
  initialDelaySeconds: 5,
  periodSeconds: 5,
  timeoutSeconds: 5,
  failureThreshold: 5,
  successThreshold: 1,
  exec: { command: ['/bin/sh', '-i', '-c', `redis-cli -h 127.0.0.1 -p ${PORT}`] },
};

export function renderRedis(eda: Eda): void {
  const { run, has } = eda;
  const redis = run.field('redis');
  const labels = {
    [LABEL.name]: 'redis',
    [LABEL.instance]: eda.named('', 'redis-'),
    [LABEL.component]: 'cache',
    [LABEL.partOf]: 'eda',
    [LABEL.managedBy]: MANAGER,
  };
  run.emit({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: eda.metadata('-redis-svc', labels),
    spec: { selector: labels, ports: [{ protocol: 'TCP', targetPort: PORT, name: `redis-${PORT}`, port: PORT }] },
  });
  const volume = eda.named('-redis-data');
  const container = {
    name: 'redis',
    image: doubleQuoted(imageOf(run, 'redis_image', `quay.io/sclorg/redis-6-c9s:${has.earlyRedis ? 'latest' : 'c9s'}`)),
    imagePullPolicy: 'IfNotPresent',
    volumeMounts: [{ readOnly: false, mountPath: '/var/lib/redis/data', name: volume }],
    ports: [{ protocol: 'TCP', containerPort: PORT }],
    livenessProbe: PROBE,
    readinessProbe: PROBE,
    resources: resourcesOf(redis, { cpu: '50m', memory: '100Mi' }),
  };
  const pod = {
    imagePullSecrets: pullSecretsOf(eda),
    ...placementOf(eda, redis, 'skipped'),
    containers: [container],
    volumes: [{ name: volume, emptyDir: {} }],
  };
  run.emit({
    apiVersion: has.earlyRedis ? 'v1' : 'apps/v1',
    kind: 'Deployment',
    metadata: eda.metadata('-redis', labels),
    spec: {
      replicas: replicasOf(eda, redis, { replicas: 1 }),
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: pod },
    },
  });
}
