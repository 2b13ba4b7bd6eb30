import { SCHEMA_RULE } from '../../catalogue/index.ts';
import type { Rule } from '../../model/rule.ts';
import { EDA_URL } from '../examples/parts.ts';

export const SCHEMA_RULES: readonly Rule[] = [
  {
    id: SCHEMA_RULE.kind,
    severity: 'error',
    summary: "The operator's CRDs do not serve this kind or API version",
    explanation:
      'The API server accepts a custom resource only under a kind and an API version that an installed CRD serves. ' +
      'AWXMeshIngress came with operator 2.11.0, and is served as `v1alpha1` where the other AWX kinds are `v1beta1`. ' +
      'Correct the name, or upgrade the operator first.',
    bad: [{ kind: 'AWXMeshIngress', release: '2.10.0', spec: 'deployment_name: awx\n' }],
    good: [{ kind: 'AWXMeshIngress', spec: 'deployment_name: awx\n' }],
  },
  {
    id: SCHEMA_RULE.field,
    severity: 'error',
    summary: "A field is not in the CRD of the operator's release",
    explanation:
      'The API server refuses a resource with a field that its CRD does not list. The field may be misspelt, ' +
      'indented wrongly, renamed, or newer than the release. Where the CRD keeps unknown fields, as for backups, ' +
      'restores and EDA 1.0, the resource is accepted and the field does nothing, so this is a warning.',
    bad: [{ spec: 'web_replica: 2\n' }, { release: '2.15.0', spec: 'web_manage_replicas: false\n' }],
    good: [{ spec: 'web_replicas: 2\n' }],
  },
  {
    id: SCHEMA_RULE.value,
    severity: 'error',
    summary: 'A value has a type or content that the CRD refuses',
    explanation:
      'The API server checks each value against the type, allowed words, bounds and pattern in the CRD. Many AWX ' +
      'fields that look like maps or lists, such as `node_selector` and `tolerations`, are strings that hold YAML ' +
      'and need a `|` after the key. Versions and CPU amounts are strings and need quotes.',
    bad: [{ spec: 'node_selector:\n  disktype: ssd\n' }, { spec: 'replicas: "2"\n' }],
    good: [{ spec: 'node_selector: |\n  disktype: ssd\n' }],
  },
  {
    id: SCHEMA_RULE.required,
    severity: 'error',
    summary: 'A field that the CRD requires is missing',
    explanation:
      'The API server refuses a resource that lacks a required field. On the `main` branch of the EDA operator, ' +
      'each image field also requires its version field, and the reverse.',
    bad: [
      { kind: 'EDA', spec: 'no_log: true\n' },
      { kind: 'EDA', release: 'main', spec: `${EDA_URL}\nimage: registry.example.com/eda\n` },
    ],
    good: [{ kind: 'EDA', spec: EDA_URL }],
  },
];
