id: restore-backup-dir
severity: error
summary: A restore from a claim has no usable `backup_dir`.
explanation: >-
  The restore pod mounts the claim at `/backups`, so `backup_dir` is that followed by the backup's directory, and never a
  path on the node or the file server. With `backup_name`, both come from the backup's status.
link: https://github.com/kurokobo/awx-on-k3s/issues/285
kinds: [AWXRestore, EDARestore]
path: spec.backup_dir
when: >-
  spec.?backup_name.orValue('') == '' && spec.?backup_pvc.orValue('') != ''
  && (value == null || !(value == '/backups' || value.startsWith('/backups/')))
message: >-
  The restore pod mounts the claim at `/backups`, so it finds no backup anywhere else and fails. Set `backup_dir` to
  `/backups/` and the name of the backup's directory.
fix:
  title: Start the path with /backups
  set: {.: "/backups/{{ value.split('/').filter(part, part.contains('-backup-'))[0] }}"}
fail:
  - spec: {deployment_name: awx, backup_pvc: backups, backup_dir: /srv/nfs/tower-openshift-backup-2024-01-15-020000}
  - spec: {deployment_name: awx, backup_pvc: backups}
pass:
  - spec: {deployment_name: awx, backup_pvc: backups, backup_dir: /backups/tower-openshift-backup-2024-01-15-020000}
