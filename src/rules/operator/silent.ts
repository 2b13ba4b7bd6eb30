import type { Rule } from '../../model/rule.ts';
import { withSecret } from '../examples/parts.ts';

const selector = (field: string): string => `${field}: |\n  disktype: ssd\n`;

/** What deploys, though not as written. */
export const SILENT_RULES: readonly Rule[] = [
  {
    id: 'ignored-field',
    severity: 'warning',
    summary: 'A field is set but has no effect.',
    explanation:
      'The operator reads many fields only when another switches their feature on, and a few not at all. It deploys without them and says nothing. The finding says why the field is not read. Switch the feature on, or remove the field. Empty values and spelt-out defaults are not reported.',
    bad: [{ spec: 'hostname: awx.example.com\n' }],
    good: [{ spec: 'ingress_type: ingress\nhostname: awx.example.com\n' }],
  },
  {
    id: 'shadowed-field',
    severity: 'warning',
    summary: "Another field takes this one's place.",
    explanation:
      'Where a general and a specific field cover the same thing, the operator takes one whole and never merges them. A field that loses everywhere has no effect. Move what you need into the field that wins, and remove the other.',
    bad: [{ spec: ['node_selector', 'web_node_selector', 'task_node_selector'].map(selector).join('') }],
    good: [{ spec: ['node_selector', 'web_node_selector'].map(selector).join('') }],
  },
  {
    id: 'ignored-secret-key',
    severity: 'warning',
    summary: 'The operator never reads a key of a Secret.',
    explanation:
      'Some keys are optional to the operator, such as `bundle-ca.crt`, `ldap-ca.crt` and `sslmode`. Under any other name the value is skipped, and the installation deploys without the certificate or the setting. Rename the key.',
    bad: [withSecret('bundle_cacert_secret', 'ca.crt')],
    good: [withSecret('bundle_cacert_secret', 'bundle-ca.crt')],
  },
  {
    id: 'altered-value',
    severity: 'warning',
    summary: 'A value or a key arrives changed.',
    explanation:
      "On its way through the operator's templates a value can lose or gain characters: `#` starts a comment in an unquoted place, backslashes in a list of arguments are doubled, and of two equal keys only the last is kept. The installation deploys with the changed value. The finding says what happens and how to write it instead.",
    bad: [{ spec: 'node_selector: |\n  disktype: ssd\n  disktype: nvme\n' }],
    good: [{ spec: selector('node_selector') }],
  },
  {
    id: 'zero-replicas',
    severity: 'warning',
    summary: 'A workload gets no pods.',
    explanation:
      'A count of 0 takes the service down. The operator also runs its set-up steps inside a pod, so on many releases it fails or waits for one that never comes, and a new installation is never finished. Use 1 or more, unless you mean to shut the installation down.',
    bad: [{ spec: 'web_replicas: 0\n' }],
    good: [{ spec: 'web_replicas: 2\n' }],
  },
];
