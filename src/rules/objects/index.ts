import type { Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { imageProblems } from './images.ts';
import { missingKeyProblems } from './missing-keys.ts';
import { secretProblems } from './secrets.ts';
import { placeOf } from './trace.ts';
import { objectProblems } from './violations.ts';

const secret = (body: string): Record<string, string> => ({
  'secret.yaml': `apiVersion: v1\nkind: Secret\nmetadata:\n  name: signing\n${body}\n`,
});

/** A bad tag also spoils the version label, but the finding about the image says more. */
function refusals(subject: Subject): readonly Problem[] {
  const problems = objectProblems(subject, 'refused');
  const images = problems.length ? imageProblems(subject).flatMap(({ restsOn = [] }) => restsOn.map(placeOf)) : [];
  return problems.filter(({ at }) => !images.includes(placeOf(at)));
}

export const OBJECT_RULES: readonly Rule[] = [
  {
    id: 'refused-object',
    severity: 'error',
    summary: 'A value makes an object that the API server refuses.',
    explanation:
      'The operator copies fields into Deployments, Services, Ingresses and other objects without checking them. The resource is admitted, and minutes later the API server refuses what the operator sends, so the rollout stops with an error that only the operator’s log shows. This rule judges each rendered object as the API server does and reports the field behind the refusal. Where only older Kubernetes refuses a value, it is a warning unless `clusters` gives the version.',
    bad: [
      { spec: 'web_extra_env: |\n  - name: DEBUG\n    value: true\n' },
      { spec: 'web_resource_requirements:\n  requests:\n    memory: 2GB\n' },
    ],
    good: [
      { spec: 'web_extra_env: |\n  - name: DEBUG\n    value: "true"\n' },
      { spec: 'web_resource_requirements:\n  requests:\n    memory: 2Gi\n' },
    ],
    check: refusals,
  },
  {
    id: 'dropped-field',
    severity: 'warning',
    summary: 'A key that Kubernetes does not know is dropped from a rendered object.',
    explanation:
      'The API server refuses unknown fields in what you apply, but only drops them from what the operator applies. A misspelt or misplaced key inside tolerations, volumes, a security context or any other pasted value therefore deploys and does nothing. Correct the key or remove it.',
    bad: [{ spec: 'tolerations: |\n  - key: dedicated\n    operator: Exists\n    efect: NoSchedule\n' }],
    good: [{ spec: 'tolerations: |\n  - key: dedicated\n    operator: Exists\n    effect: NoSchedule\n' }],
    check: (subject) => objectProblems(subject, 'unknown'),
  },
  {
    id: 'misread-value',
    severity: 'warning',
    summary: 'Kubernetes accepts a value, but reads it as something that is hardly meant.',
    explanation:
      'A volume with no source becomes an empty directory, the second of two variables with one name hides the first, and `512m` of memory is half a byte. The API server accepts all of these. Write what you mean, so that the pods get it.',
    bad: [{ spec: 'web_resource_requirements:\n  requests:\n    memory: 512m\n' }],
    good: [{ spec: 'web_resource_requirements:\n  requests:\n    memory: 512Mi\n' }],
    check: (subject) => objectProblems(subject, 'altered'),
  },
  {
    id: 'pod-cannot-start',
    severity: 'error',
    summary: 'The objects are accepted, but their pods cannot start on any node.',
    explanation:
      'The API server does not check image references, the keys that a pod takes from a Secret or ConfigMap, or whether a container that must not be root is told to be. The pods are created and then wait for ever. Keys are checked only where the repository shows the whole Secret or ConfigMap.',
    bad: [
      { spec: 'image: registry.example.com/awx:24.6.1\nimage_version: 24.6.1\n' },
      { spec: 'secret_key_secret: signing\n', files: secret('stringData:\n  key: change-me') },
    ],
    good: [
      { spec: 'image: registry.example.com/awx\nimage_version: 24.6.1\n' },
      { spec: 'secret_key_secret: signing\n', files: secret('stringData:\n  secret_key: change-me') },
    ],
    check: (subject) => [
      ...objectProblems(subject, 'stalls'),
      ...imageProblems(subject),
      ...missingKeyProblems(subject),
    ],
  },
  {
    id: 'invalid-secret',
    severity: 'error',
    summary: 'The API server refuses a Secret of the repository.',
    explanation:
      'Values under `data` must be base64, values under `stringData` must be text, so a port needs quotes, and a typed Secret needs the keys of its type. If the Secret is refused, the operator often generates one in its place. This covers the Secrets in an installation’s build and namespace, and others that it uses. Encrypted values and placeholders are left alone.',
    bad: [{ spec: 'secret_key_secret: signing\n', files: secret('data:\n  secret_key: change-me') }],
    good: [{ spec: 'secret_key_secret: signing\n', files: secret('stringData:\n  secret_key: change-me') }],
    check: secretProblems,
  },
];
