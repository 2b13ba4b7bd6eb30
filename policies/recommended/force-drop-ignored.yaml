id: force-drop-ignored
severity: warning
summary: On AWX operator 2.9.0, `force_drop_db` has no effect.
explanation: >-
  That release hands Python's `True` to the shell, which takes it for a command that does not exist. The database is not
  dropped, and the restore runs into what is there. 2.10.0 corrects it.
link: https://github.com/ansible/awx-operator/commit/d0c7f343
kinds: [AWXRestore]
releases: {since: 2.9.0, before: 2.10.0}
path: spec.force_drop_db
onlyIfSet: true
when: value == true
message: Operator 2.9.0 never drops the database, whatever this says. Use 2.10.0 or later.
fail:
  - spec: {deployment_name: awx, backup_name: nightly, force_drop_db: true}
pass:
  - release: 2.10.0
    spec: {deployment_name: awx, backup_name: nightly, force_drop_db: true}
