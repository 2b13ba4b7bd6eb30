id: stale-postgres-selector
severity: error
summary: '`postgres_label_selector` names another version of PostgreSQL than the operator runs.'
explanation: >-
  The operator finds its database pod with this selector, and the pod's `instance` label holds the major version. After an
  upgrade the old selector matches nothing, and the reconcile fails while it waits. The default is right for every release.
kinds: [AWX]
releases: {since: 0.26.0}
path: spec.postgres_label_selector
onlyIfSet: true
when: >-
  database.managed == true && value.matches('^app.kubernetes.io/instance=postgres-1[0-9]-')
  && !value.contains('=postgres-' + string(database.version) + '-')
message: >-
  Operator {{ release.version }} labels its database pod for PostgreSQL {{ database.version }}, so it waits in vain for a pod that
  matches this, and fails. Remove the field.
fix: {title: Use the default selector, remove: [.]}
fail:
  - spec: {postgres_label_selector: app.kubernetes.io/instance=postgres-13-awx}
pass:
  - spec: {postgres_label_selector: app.kubernetes.io/instance=postgres-15-awx}
