id: backup-broken-in-2-6
severity: error
summary: AWX operator 2.6.0 cannot take a backup.
explanation: >-
  It looks for the task pod under the name of the backup and not that of the installation, and fails when it finds none.
  `precreate_partition_hours` cannot skip that step, as this release's CRD takes it only as text. 2.7.0 corrects both.
link: https://github.com/ansible/awx-operator/issues/1572
kinds: [AWXBackup]
releases: {since: 2.6.0, before: 2.7.0}
path: spec.deployment_name
onlyIfSet: true
when: value != resource.metadata.?name.orValue(value)
message: Operator 2.6.0 looks for the task pod under the backup's own name, so the backup fails. Use 2.7.2 or later.
fail:
  - metadata: {name: nightly}
    spec: {deployment_name: awx}
pass:
  - release: 2.7.2
    metadata: {name: nightly}
    spec: {deployment_name: awx}
