import type { Rule } from '../../model/rule.ts';
import { withSecret } from '../examples/parts.ts';

const ANNOTATED_INGRESS = 'ingress_type: ingress\ningress_annotations: "example.com/tier: front"\n';

/** What stops the operator before or while it renders. */
export const FAILURE_RULES: readonly Rule[] = [
  {
    id: 'pasted-yaml',
    severity: 'error',
    summary: 'A value breaks the YAML that the operator pastes it into.',
    explanation:
      'The operator builds each object as text, pastes fields into it unchecked, and then reads the result as YAML. Text that is not YAML, a map where a list belongs, a stray quote or a second line makes that fail, and the rollout stops with the cause hidden in the operator log. Write fields that hold YAML as `|` blocks, and keep other values on one line.',
    bad: [
      { spec: 'task_extra_env: |\n  HTTP_PROXY: http://proxy.example.com\n' },
      { spec: 'service_annotations: >\n  example.com/a: one\n  example.com/b: two\n' },
    ],
    good: [{ spec: 'task_extra_env: |\n  - name: HTTP_PROXY\n    value: http://proxy.example.com\n' }],
  },
  {
    id: 'ansible-expression',
    severity: 'error',
    summary: "The operator's Ansible cannot expand the braces in a value.",
    explanation:
      'Ansible treats `{{ }}`, `{% %}` and `{# #}` in every spec string as Jinja. Templates meant for another tool, such as Vault or Prometheus, have bad syntax or undefined names there, and the value never arrives. Put such text between `{% raw %}` and `{% endraw %}`. `{{ ansible_operator_meta.name }}` and the names of other fields work.',
    bad: [{ spec: 'annotations: |\n  example.com/template: "{{ .Data.token }}"\n' }],
    good: [
      { spec: 'annotations: |\n  example.com/template: "{% raw %}{{ .Data.token }}{% endraw %}"\n' },
      { spec: 'annotations: |\n  example.com/owner: "{{ ansible_operator_meta.name }}"\n' },
    ],
  },
  {
    id: 'missing-companion',
    severity: 'error',
    summary: 'A field needs another one that is not set.',
    explanation:
      'The CRDs accept each field alone, but the operator reads some only together, such as `image` with `image_version`, or `ingress_tls_secret` with `hostname`. Where the rollout then stops, this is an error. Where the operator only ignores the lone field, it is a warning. Set both fields, or neither.',
    bad: [{ spec: 'image: registry.example.com/awx\n' }, { spec: 'image_version: 24.6.0\n' }],
    good: [{ spec: 'image: registry.example.com/awx\nimage_version: 24.6.0\n' }],
  },
  {
    id: 'missing-secret-key',
    severity: 'error',
    summary: 'A Secret lacks a key that the operator reads.',
    explanation:
      'The operator reads fixed keys from each Secret that the resource names, fills in none, and stops at the first that is absent. A database Secret needs `host`, `port`, `database`, `username` and `password`, even with `type: managed`. Only Secrets whose keys the repository shows in full are checked.',
    bad: [withSecret('admin_password_secret', 'admin-password')],
    good: [withSecret('admin_password_secret', 'password')],
  },
  {
    id: 'operator-bug',
    severity: 'error',
    summary: 'A valid spec runs into a bug of the pinned operator release.',
    explanation:
      'Some releases cannot render fields that their own CRD accepts. The finding names the releases that have the bug, the first that fixes it, and a workaround. It is a warning where the installation still deploys. docs/rendering.md lists every such bug.',
    bad: [{ release: '2.11.0', spec: ANNOTATED_INGRESS }],
    good: [{ release: '2.12.1', spec: ANNOTATED_INGRESS }],
  },
];
