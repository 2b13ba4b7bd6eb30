id: sclorg-postgres-image
severity: warning
summary: The sclorg PostgreSQL image writes outside the volume on this operator release.
explanation: >-
  Before 2.13.0 the AWX operator mounts the volume where Docker's `postgres` image keeps its data. The sclorg and Red Hat
  images write under `/var/lib/pgsql/data`, so the mount must move there with `postgres_data_path`.
kinds: [AWX]
releases: {since: 0.10.0, before: 2.13.0}
path: spec.postgres_image
onlyIfSet: true
when: >-
  (value.contains('sclorg/postgresql') || value.contains('rhel'))
  && database.managed == true
  && !spec.?postgres_data_path.orValue('').startsWith('/var/lib/pgsql/')
message: >-
  This image writes under `/var/lib/pgsql/data`, but the volume is mounted elsewhere, so the database is lost when its
  pod restarts. Set `postgres_data_path: /var/lib/pgsql/data/userdata`.
fail:
  - spec: {postgres_image: quay.io/sclorg/postgresql-13-c9s, postgres_image_version: latest}
pass:
  - spec:
      postgres_image: quay.io/sclorg/postgresql-13-c9s
      postgres_image_version: latest
      postgres_data_path: /var/lib/pgsql/data/userdata
