id: unsaved-encryption-key
severity: notice
summary: The database is external, but its encryption key exists only in the cluster.
explanation: >-
  The operator generates the key unless the spec names one. If the cluster is rebuilt, the database survives but no
  stored credential can be read. Back up the generated Secret, or keep a copy of the key with your other secrets.
kinds: [AWX, EDA]
path: [spec.postgres_configuration_secret, spec.database.database_secret]
onlyIfSet: true
when: database.managed == false && database.keyIsGenerated
message: >-
  This database outlives the cluster, but the key that encrypts its credentials is generated there. Back up that Secret,
  or a rebuilt cluster cannot read them.
fail:
  - spec: {postgres_configuration_secret: database}
    files: &external
      secret.yaml: |
        apiVersion: v1
        kind: Secret
        metadata: {name: database}
        stringData: {host: db.example.com, port: "5432", database: awx, username: awx, password: made-up}
pass:
  - spec: {postgres_configuration_secret: database, secret_key_secret: signing}
    files: *external
