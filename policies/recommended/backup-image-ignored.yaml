id: backup-image-ignored
severity: warning
summary: A backup or restore sets only one of `postgres_image` and `postgres_image_version`.
explanation: The two are read only together. With one alone, the pod runs the default image, whose `pg_dump` may be too old.
kinds: [AWXBackup, AWXRestore, EDABackup, EDARestore]
path: [spec.postgres_image, spec.postgres_image_version]
onlyIfSet: true
when: >-
  !(has(spec.postgres_image) && has(spec.postgres_image_version))
  && (release.operator == 'eda' || compareVersions(release.version, '0.15.0') >= 0)
message: '{{ key }} has no effect alone, so the default image is used. Set both `postgres_image` and `postgres_image_version`.'
fail:
  - spec: {deployment_name: awx, postgres_image: postgres}
pass:
  - spec: {deployment_name: awx, postgres_image: postgres, postgres_image_version: '16'}
