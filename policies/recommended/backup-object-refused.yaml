id: backup-object-refused
severity: error
summary: The API server would refuse the claim or the pod of a backup.
explanation: >-
  Backups are not rendered, so their usual faults are listed here. `backup_storage_requirements` is one quantity, such as
  `5Gi`, and not a map as the database's field is. `db_management_pod_node_selector` is YAML with a `key: value` on each
  line. The operator adds `postgres_image_version` to `postgres_image`.
kinds: [AWXBackup, AWXRestore, EDABackup, EDARestore]
path: [spec.backup_storage_requirements, spec.db_management_pod_node_selector, spec.postgres_image]
onlyIfSet: true
when: >-
  key in release.fields && type(value) == string
  && (key == 'backup_storage_requirements'
    ? spec.?backup_pvc.orValue('') == '' && !value.trim().matches('^[+]?[0-9.]+([KMGTPE]i|[mkMGTPE]|[eE][0-9]+)?$')
    : key == 'postgres_image' ? has(spec.postgres_image_version) && value.matches('^([^@]*/)?[^/@]*:[^/]*$')
    : !value.contains(':'))
message: >-
  The operator pastes {{ value }} into an object that cannot be created or started, so nothing is backed up or restored. A
  size looks like `5Gi`, a selector like `pool: apps`, and an image has no tag.
fail:
  - spec: {deployment_name: awx, backup_storage_requirements: 5GB}
  - spec: {deployment_name: awx, db_management_pod_node_selector: pool=apps}
  - spec: {deployment_name: awx, postgres_image: 'postgres:15', postgres_image_version: '15'}
pass:
  - spec: {deployment_name: awx, backup_storage_requirements: 5Gi, db_management_pod_node_selector: 'pool: apps'}
