id: backup-field-ignored
severity: warning
summary: A field of a backup or restore has no effect.
explanation: >-
  With `backup_pvc`, a backup creates no claim, so it reads no class or size. With `backup_name`, a restore takes the claim
  and the directory from that backup's status.
kinds: [AWXBackup, AWXRestore, EDABackup, EDARestore]
path: [spec.backup_storage_class, spec.backup_storage_requirements, spec.backup_dir]
onlyIfSet: true
when: >-
  key in release.fields && (key == 'backup_dir' ? spec.?backup_name : spec.?backup_pvc).orValue('') != ''
message: >-
  {{ key }} has no effect beside {{ key == 'backup_dir' ? 'backup_name' : 'backup_pvc' }}, which takes its place. Keep one
  of the two.
fail:
  - spec: {deployment_name: awx, backup_pvc: backups, backup_storage_requirements: 50Gi}
  - kind: AWXRestore
    spec: {deployment_name: awx, backup_name: nightly, backup_dir: /backups/older}
pass:
  - spec: {deployment_name: awx, backup_storage_requirements: 50Gi}
