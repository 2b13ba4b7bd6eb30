id: import-needs-managed-database
severity: error
summary: An old database is to be imported into an external one.
explanation: >-
  The operator runs the import inside its own PostgreSQL pod, and fails where there is none. Copy the data with `pg_dump` and
  `pg_restore` instead.
link: https://github.com/ansible/awx-operator/issues/1407
kinds: [AWX]
releases: {since: 0.10.0}
path: spec.old_postgres_configuration_secret
onlyIfSet: true
when: database.managed == false && !has(spec.postgres_label_selector)
message: >-
  The import runs in the operator's own PostgreSQL pod, which an external database does not have, so the reconcile stops.
  Copy the data with `pg_dump` and `pg_restore`, and remove this field.
fail:
  - spec: {postgres_configuration_secret: database, old_postgres_configuration_secret: old, secret_key_secret: old-key}
    files:
      secret.yaml: |
        apiVersion: v1
        kind: Secret
        metadata: {name: database}
        stringData: {host: db.example.com, port: "5432", database: awx, username: awx, password: made-up}
pass:
  - spec: {old_postgres_configuration_secret: old, secret_key_secret: old-key}
