/** The rules under which both operators' renderers report. src/rules/operator documents each. */
export type OperatorRule =
  /** Error: a value breaks the YAML that the operator pastes it into. */
  | 'pasted-yaml'
  /** Error: Ansible cannot expand the `{{ }}` or `{% %}` in a value. */
  | 'ansible-expression'
  /** Error: a field needs another that is not set. A warning where the operator only ignores the lone field. */
  | 'missing-companion'
  /** Error: a Secret lacks a key that the operator reads. */
  | 'missing-secret-key'
  /** Error: a valid spec runs into a bug of this release. A warning where it still deploys. */
  | 'operator-bug'
  /** Warning: a field is set but has no effect. */
  | 'ignored-field'
  /** Warning: another field takes this one's place. */
  | 'shadowed-field'
  /** Warning: a Secret has a key that nothing reads, in place of one that the operator looks for. */
  | 'ignored-secret-key'
  /** Warning: a value or key arrives changed. */
  | 'altered-value'
  /** Warning: a workload gets no pods. */
  | 'zero-replicas';
