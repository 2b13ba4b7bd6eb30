id: postgres-data-path
severity: error
summary: '`postgres_data_path` moves the volume away from the data.'
explanation: >-
  From operator 2.13.0 the database image always writes under `/var/lib/pgsql/data`, and the field only moves the
  volume's mount. The database then lives in the container and is lost at its next restart. 2.15.0 removes the field.
link: https://github.com/ansible/awx-operator/issues/1790
kinds: [AWX]
releases: {since: 2.13.0, before: 2.15.0}
path: spec.postgres_data_path
onlyIfSet: true
when: >-
  !has(spec.postgres_image)
  && objects.exists(object, object.kind == 'StatefulSet')
  && !value.matches('^/var/lib/pgsql/(data/)?[^/]+/?$')
message: >-
  PostgreSQL 15 always writes under `/var/lib/pgsql/data`, and this field only moves the volume somewhere else. The
  database is lost when its pod restarts. Remove the field.
fix:
  title: Remove the field
  remove: [.]
fail:
  - spec: {postgres_data_path: /var/lib/postgresql/data/pgdata}
pass:
  - spec: {postgres_data_path: /var/lib/pgsql/data/pgdata}
