id: restore-from-claim-broken
severity: error
summary: AWX operator 2.7 cannot restore from a claim.
explanation: >-
  The restore compares `backup_name` before it checks that there is one, which the newer Ansible of 2.7.0 no longer
  allows. 2.8.0 corrects it.
link: https://github.com/ansible/awx-operator/commit/669fe1d25344e19c7a9cb4da7f5d1c71529057d9
kinds: [AWXRestore]
releases: {since: 2.7.0, before: 2.8.0}
path: spec.backup_pvc
onlyIfSet: true
when: '!has(spec.backup_name)'
message: Operator {{ release.version }} fails on a restore that has no `backup_name`. Use operator 2.8.0 or later.
fix: {title: Pin operator 2.8.0, upgrade: 2.8.0}
fail:
  - spec: {deployment_name: awx, backup_pvc: backups, backup_dir: /backups/nightly}
pass:
  - release: 2.8.0
    spec: {deployment_name: awx, backup_pvc: backups, backup_dir: /backups/nightly}
