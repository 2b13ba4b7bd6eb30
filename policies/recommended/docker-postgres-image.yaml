id: docker-postgres-image
severity: error
summary: "Docker's `postgres` image does not work with this operator release."
explanation: >-
  These releases are written for the sclorg image. Before 1.0.2 the EDA operator sets only that image's variables, so
  Docker's exits for want of a password. From 1.0.2 it starts, but writes outside the volume. From 2.13.1 the AWX
  operator passes `postgres_extra_args` to `run-postgresql`, which Docker's image lacks. Mirror the sclorg image instead.
link: https://github.com/ansible/eda-server-operator/issues/175
kinds: [AWX, EDA]
path: spec.postgres_image
onlyIfSet: true
when: >-
  (value in ['postgres', 'docker.io/postgres'] || string(value).endsWith('library/postgres'))
  && has(spec.postgres_image_version)
  && database.managed == true
  && (release.operator == 'eda'
    ? release.version != '1.0.2' || !spec.?database.?postgres_data_path.orValue('').startsWith('/var/lib/postgresql/data/')
    : compareVersions(release.version, '2.13.1') >= 0 && size(spec.?postgres_extra_args.orValue([])) > 0)
message: >-
  Operator {{ release.version }} sets up PostgreSQL for the sclorg image. With this spec Docker's image either does not
  start, or keeps its data outside the volume and loses it on restart. Use a mirror of the sclorg image.
fail:
  - kind: EDA
    spec: {automation_server_url: 'https://awx.example.com', postgres_image: postgres, postgres_image_version: '13'}
  - spec: {postgres_image: postgres, postgres_image_version: '15', postgres_extra_args: [-c, max_connections=500]}
pass:
  - kind: EDA
    spec:
      automation_server_url: https://awx.example.com
      postgres_image: registry.example.com/sclorg/postgresql-13-c9s
      postgres_image_version: latest
  - spec: {postgres_image: postgres, postgres_image_version: '15'}
