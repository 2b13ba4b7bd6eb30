import type { Rule } from '../../model/rule.ts';
import { brokenBuild } from './broken-build.ts';

const resource = (spec: string): string =>
  `apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata:\n  name: awx\nspec:\n${spec}`;

const subscription = (name: string, operator: string): string =>
  `apiVersion: operators.coreos.com/v1alpha1\nkind: Subscription\nmetadata:\n  name: ${name}\nspec:\n  name: ${operator}-operator\n`;

const patching = (name: string): Record<string, string> => ({
  'kustomization.yaml': `resources: [awx.yaml]\npatches:\n  - target: {kind: AWX, name: ${name}}\n    patch: '[{op: add, path: /spec/replicas, value: 2}]'\n`,
});

export const BUILD_RULES: readonly Rule[] = [
  brokenBuild,
  {
    id: 'yaml-syntax',
    severity: 'error',
    summary: 'A file that deploys AWX or EDA is not valid YAML.',
    explanation:
      'kubectl, kustomize, Flux and Argo CD all stop at a file that they cannot parse, so nothing in it, or in the build that lists it, is applied. Correct the line that is named. Text templates, and files that have nothing to do with AWX or EDA, are not reported.',
    bad: [{ files: { 'awx.yaml': resource('  admin_email: @example.com\n') } }],
    good: [{ files: { 'awx.yaml': resource("  admin_email: '@example.com'\n") } }],
  },
  {
    id: 'duplicate-key',
    severity: 'error',
    summary: 'A map has the same key twice.',
    explanation:
      'Kustomize refuses a file in which a key is repeated, so the whole build fails. Other tools keep the last value and drop the earlier one without a word, which is reported as a warning. Keep one of the two, or merge them.',
    bad: [{ spec: 'service_type: ClusterIP\nservice_type: NodePort\n' }],
    good: [{ spec: 'service_type: NodePort\n' }],
  },
  {
    id: 'duplicate-object',
    severity: 'warning',
    summary: 'Two Applications, releases or Subscriptions that are applied together share a name.',
    explanation:
      'To the cluster they are one object, so the later overwrites the earlier, and what the earlier would deploy never appears. This is usually a copy whose name was not changed. Rename one.',
    bad: [{ files: { 'olm.yaml': `${subscription('operator', 'awx')}---\n${subscription('operator', 'eda')}` } }],
    good: [{ files: { 'olm.yaml': `${subscription('awx', 'awx')}---\n${subscription('eda', 'eda')}` } }],
  },
  {
    id: 'unmatched-patch',
    severity: 'warning',
    summary: 'A patch for an AWX or EDA resource matches nothing.',
    explanation:
      'Kustomize applies a patch with a `target` to whatever matches, and says nothing if that is no object at all. With a mistyped name, kind or group, the resource is deployed without the patch. Correct the target.',
    bad: [{ spec: 'replicas: 1', files: patching('awx-prod') }],
    good: [{ spec: 'replicas: 1', files: patching('awx') }],
  },
  {
    id: 'file-outside-kustomization',
    severity: 'warning',
    summary: 'A kustomization reads a file that is not below its own directory.',
    explanation:
      'By default kustomize, `kubectl apply -k` and Argo CD refuse to read a file from outside the directory of the kustomization that names it. Only other kustomizations may lie elsewhere. Move the file, or list it in a kustomization beside it. Turn this rule off if you build with `--load-restrictor LoadRestrictionsNone`. Flux always does, and is not reported.',
    bad: [
      { files: { 'prod/kustomization.yaml': 'resources: [../base/awx.yaml]\n', 'base/awx.yaml': resource('  {}\n') } },
    ],
    good: [
      {
        files: {
          'prod/kustomization.yaml': 'resources: [../base]\n',
          'base/kustomization.yaml': 'resources: [awx.yaml]\n',
          'base/awx.yaml': resource('  {}\n'),
        },
      },
    ],
  },
];
