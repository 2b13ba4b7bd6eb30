import { expect, test } from 'vitest';
import { validateObject } from '../../src/kubernetes/validate.ts';

const labels = { app: 'a' };
const deployment = (spec) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'a', namespace: 'a' },
  spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
});
const first = { name: 'one', image: 'a', volumeMounts: [{ name: 'data', mountPath: '/data' }] };
const sound = { containers: [first, { name: 'two', image: 'a' }], volumes: [{ name: 'data', emptyDir: {} }] };

test.each([
  ['one container', { containers: [first, { name: 'two', image: 'a', imagePullPolicy: 'always' }] }],
  ['a repeated container', { containers: [first, first] }],
  ['the volumes that an unchanged container mounts', { volumes: [] }],
])('a sound pod does not excuse a fault in %s of the next, however often it comes', (_, change) => {
  const pods = [sound, { ...sound, ...change }, { ...sound, ...change }, sound];
  expect(pods.map((pod) => validateObject(deployment(pod)).length)).toEqual([0, 1, 1, 0]);
});
