id: unsupported-postgres-version
severity: warning
summary: '`postgres_image` is not the major version of PostgreSQL that this operator release manages.'
explanation: >-
  The operator names the StatefulSet after its own version of PostgreSQL, decides on upgrades by it, and takes backups
  with that version's `pg_dump`, which refuses a newer server. A pinned image is easily forgotten in an upgrade.
link: https://github.com/ansible/awx-operator/issues/1793
kinds: [AWX, EDA]
path: spec.postgres_image_version
onlyIfSet: true
when: >-
  database.managed == true && type(value) == string && type(spec.?postgres_image.orValue(0)) == string
  && [12, 13, 14, 15, 16, 17, 18].exists(major, major != database.version
    && (spec.postgres_image.contains('postgresql-' + string(major)) || value.split('.')[0].split('-')[0] == string(major)))
message: >-
  Operator {{ release.version }} manages PostgreSQL {{ database.version }}, and this image is another version, so upgrades
  and backups may fail. Pin an image of that version.
fail:
  - spec: {postgres_image: quay.io/sclorg/postgresql-13-c9s, postgres_image_version: latest}
  - spec: {postgres_image: postgres, postgres_image_version: '16.2'}
pass:
  - spec: {postgres_image: quay.io/sclorg/postgresql-15-c9s, postgres_image_version: '20240605'}
