id: import-without-key
severity: warning
summary: An old database is imported without its encryption key.
explanation: >-
  `old_postgres_configuration_secret` copies the data, but its credentials can be read only with the key of the old
  installation. Put that key in a Secret and name it in `secret_key_secret`.
kinds: [AWX]
path: spec.old_postgres_configuration_secret
onlyIfSet: true
when: database.keyIsGenerated
message: >-
  The imported credentials are encrypted with the old installation's key, but nothing here supplies it, so the operator
  generates a new one and none can be read. Name the old key's Secret in `secret_key_secret`.
fail:
  - spec: {old_postgres_configuration_secret: old-database}
pass:
  - spec: {old_postgres_configuration_secret: old-database, secret_key_secret: old-key}
