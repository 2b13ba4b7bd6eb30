id: restore-without-source
severity: warning
summary: A restore does not say what to restore.
explanation: >-
  A restore needs `backup_name`, or `backup_pvc` with `backup_dir`. It is a warning because repositories often keep an
  unfinished restore, to fill in when it is needed.
kinds: [AWXRestore, EDARestore]
path: spec
when: spec.?backup_name.orValue('') == '' && spec.?backup_pvc.orValue('') == ''
message: This restore names no backup, so it fails if it is applied. Set `backup_name`, or `backup_pvc` and `backup_dir`.
fail:
  - spec: {deployment_name: awx}
pass:
  - spec: {deployment_name: awx, backup_name: nightly}
