id: require-no-log
severity: error
summary: '`no_log` is off.'
explanation: >-
  With `no_log` off, the operator prints the Secrets that it reads and writes to its own log. Turn it off only on a
  test cluster, to see why a reconcile fails.
kinds: [AWX, AWXBackup, AWXRestore, EDA, EDABackup, EDARestore]
path: spec.no_log
onlyIfSet: true
when: value in [false, 'false', 'False', 'no']
message: With `no_log` off, the operator writes passwords and keys to its log. Remove the field, which is on by default.
fix:
  title: Remove the field
  remove: [.]
fail:
  - spec: {no_log: false}
pass:
  - spec: {no_log: true}
