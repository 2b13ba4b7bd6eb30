id: eda-restore-broken
severity: error
summary: EDA operator 1.0.2 cannot restore.
explanation: >-
  Its restore looks for the database Secret under the name that AWX backups use, which no EDA backup has. 1.0.1 and
  `main` do not have the fault.
link: https://github.com/ansible/eda-server-operator/commit/3c441ff1cfc1ed855786a04a6096ad16ffd07b4b
kinds: [EDARestore]
releases: {since: 1.0.2, before: main}
path: kind
onlyIfSet: true
message: >-
  Every restore fails on EDA operator 1.0.2, which looks for a key that no EDA backup has. Run the restore with operator
  1.0.1 or `main`.
fail:
  - spec: {deployment_name: copy, backup_name: nightly}
pass:
  - release: 1.0.1
    spec: {deployment_name: copy, backup_name: nightly}
