import type { Rule } from '../../model/rule.ts';
import { withHelmCharts, withValues } from '../examples/helm.ts';
import { helmOutsideTemplates } from './helm-outside-templates.ts';

const CHART_DOCS = 'https://github.com/ansible-community/awx-operator-helm#values-summary';

const enabled = (lines: string): string => `AWX:\n  enabled: true\n${lines}`;
const database = (password: string): string =>
  enabled(`  postgres:
    enabled: true
    host: db.example.com
    port: 5432
    dbName: awx
    password: ${password}`);
const managerEnv = (lines: string): string => `operator-controller-containers:
  awx-manager:
    env:
      - name: ANSIBLE_DEBUG_LOGS
        value: "true"${lines}`;
const ingressTls = (lines: string): string =>
  enabled(`  spec:
    ingress_type: ingress
    hostname: awx.example.com
customSecrets:
  enabled: true
  ingressTls:
    enabled: true
${lines}`);

export const HELM_RULES: readonly Rule[] = [
  {
    id: 'helm-chart-unavailable',
    severity: 'error',
    summary: 'The official chart cannot be downloaded from this address, or at this version.',
    explanation:
      'The chart moved from `ansible.github.io` to `ansible-community.github.io` in August 2024, and the old address ' +
      'no longer answers. The new one has every version. A version that was never published fails in the same way.',
    link: 'https://github.com/ansible/awx-operator/issues/1940',
    bad: [
      withValues('{}', { repository: 'https://ansible.github.io/awx-operator/' }),
      withValues('{}', { version: '2.19.2' }),
    ],
    good: [withValues('{}')],
  },
  {
    id: 'helm-render-fails',
    severity: 'error',
    summary: 'The official chart stops on these values.',
    explanation:
      'Helm renders nothing if a required value is missing, a password is not a string, or a key such as `AWX.spec` ' +
      'is left empty. The message names the value.',
    link: CHART_DOCS,
    bad: [withValues(enabled('  spec:')), withValues('customSecrets:\n  enabled: true\n  admin:\n    enabled: true')],
    good: [withValues(enabled(''))],
  },
  {
    id: 'helm-unquoted-value',
    severity: 'error',
    summary: 'The official chart pastes a value without quotes, and YAML reads it as something else.',
    explanation:
      'The chart writes names and database settings into its templates as they are. A password of digits becomes a ' +
      'number, which the API server refuses, and one with ` #` is cut short. Quotes in the values file do not help, ' +
      'since they are gone by then. Choose another value, or put a second pair of quotes inside the first.',
    bad: [withValues(database('"48151623"'))],
    good: [withValues(database(`'"48151623"'`))],
  },
  {
    id: 'helm-list-replaced',
    severity: 'error',
    summary: "A list in the values replaces one that the operator's Deployment needs.",
    explanation:
      'Helm merges maps but replaces lists. `containers` under `operator-controller` replaces both containers, and ' +
      '`env` under `operator-controller-containers` drops `WATCH_NAMESPACE`. Repeat what the packaged list holds.',
    link: CHART_DOCS,
    bad: [withValues(managerEnv(''))],
    good: [
      withValues(
        managerEnv(`
      - name: WATCH_NAMESPACE
        valueFrom:
          fieldRef:
            fieldPath: metadata.namespace`),
      ),
    ],
  },
  {
    id: 'helm-unread-value',
    severity: 'warning',
    summary: 'Nothing in the official chart reads this value.',
    explanation:
      'The chart has no schema, so a misplaced or misspelt value is dropped in silence. `customSecrets`, ' +
      '`customVolumes` and `extraDeploy` belong at the top level, fields of the resource under `AWX.spec`, and in an ' +
      "umbrella chart all of them under the dependency's name or alias.",
    link: CHART_DOCS,
    bad: [withValues(enabled('  service_type: NodePort'))],
    good: [withValues(enabled('  spec:\n    service_type: NodePort'))],
  },
  {
    id: 'helm-not-enabled',
    severity: 'warning',
    summary: 'A section of the values is filled in but not switched on.',
    explanation:
      'Each section of the official chart does nothing until its `enabled` is true, and some need other settings ' +
      'too. An explicit `enabled: false` is taken as meant. The string `"false"` switches a section on.',
    link: CHART_DOCS,
    bad: [withValues('AWX:\n  spec:\n    service_type: NodePort')],
    good: [withValues(enabled('  spec:\n    service_type: NodePort'))],
  },
  {
    id: 'helm-conflicting-values',
    severity: 'warning',
    summary: 'The official chart creates a Secret or a volume that AWX cannot use.',
    explanation:
      'A field in `AWX.spec` wins over the one that the chart would add, while the chart still creates its own ' +
      'object. Its database Secret also takes made-up defaults for whatever is left out.',
    link: CHART_DOCS,
    bad: [withValues(`${database('${PASSWORD}')}\n  spec:\n    postgres_configuration_secret: other`)],
    good: [withValues(database('${PASSWORD}'))],
  },
  {
    id: 'helm-crds-left-out',
    severity: 'warning',
    summary: 'A `helmCharts` entry installs the operator without its CRDs.',
    explanation:
      "Kustomize renders a chart's `crds` directory only with `includeCRDs: true`. If the CRDs are installed some " +
      'other way, say `includeCRDs: false`.',
    bad: [withHelmCharts('releaseName: awx')],
    good: [withHelmCharts('includeCRDs: true')],
  },
  helmOutsideTemplates,
  {
    id: 'helm-self-signed-certificate',
    severity: 'notice',
    summary: 'The official chart makes a new certificate each time it is rendered.',
    explanation:
      'With `selfSignedCert`, every upgrade replaces the certificate, and Argo CD shows the Secret as out of sync. ' +
      'Supply a certificate, or let cert-manager issue one.',
    bad: [withValues(ingressTls('    selfSignedCert: true'))],
    good: [withValues(ingressTls('    key: ${KEY}\n    certificate: ${CERTIFICATE}'))],
  },
  {
    id: 'helm-runs-as-root',
    severity: 'notice',
    summary: 'The official chart makes the AWX pods run as root.',
    explanation:
      'Unless `AWX.spec` has the key `security_context_settings`, the chart adds one with user and group 0. The same ' +
      'spec in a plain manifest does not get it. An empty map turns it off; check first that the files on existing ' +
      'volumes do not belong to root.',
    bad: [withValues(enabled(''))],
    good: [withValues(enabled('  spec:\n    security_context_settings: {}'))],
  },
];
