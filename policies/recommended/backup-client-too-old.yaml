id: backup-client-too-old
severity: warning
summary: A backup or restore uses an older PostgreSQL than the operator manages.
explanation: >-
  `pg_dump` refuses a server that is newer than itself, and `pg_restore` may refuse a newer dump. An image that was pinned
  for an earlier operator is easily forgotten. It is right only for an external database of that version.
link: https://github.com/ansible/awx-operator/issues/1221
kinds: [AWXBackup, AWXRestore, EDABackup, EDARestore]
path: spec.postgres_image_version
onlyIfSet: true
when: >-
  type(value) == string && type(spec.?postgres_image.orValue(0)) == string
  && [12, 13, 14].exists(major, major < database.version
    && (spec.postgres_image.contains('postgresql-' + string(major)) || value.split('.')[0].split('-')[0] == string(major)))
message: >-
  Operator {{ release.version }} manages PostgreSQL {{ database.version }}, which the tools of this older image refuse. Use
  an image of the database's version.
fail:
  - spec: {deployment_name: awx, postgres_image: postgres, postgres_image_version: '13'}
pass:
  - spec: {deployment_name: awx, postgres_image: postgres, postgres_image_version: '16'}
