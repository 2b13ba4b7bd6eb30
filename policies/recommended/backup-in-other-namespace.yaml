id: backup-in-other-namespace
severity: warning
summary: '`backup_pvc_namespace` is not the namespace of the resource.'
explanation: >-
  The operator starts its backup pod in that namespace, but by default it has no rights outside its own. Leave the field
  out.
link: https://github.com/kurokobo/awx-on-k3s/issues/5
kinds: [AWXBackup, AWXRestore, EDABackup, EDARestore]
path: spec.backup_pvc_namespace
onlyIfSet: true
when: >-
  value != resource.metadata.?namespace.orValue(value)
  && (release.operator == 'eda' || compareVersions(release.version, '0.14.0') >= 0)
message: >-
  Unless it was given more rights, the operator cannot create its backup pod in {{ value }}, and fails. Keep the claim in
  the resource's namespace, and remove this field.
fail:
  - spec: {deployment_name: awx, backup_pvc_namespace: backups}
pass:
  - spec: {deployment_name: awx, backup_pvc_namespace: awx}
