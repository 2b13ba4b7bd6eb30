id: postgres-data-path
severity: error
summary: '`postgres_data_path` moves the volume away from the data.'
explanation: >-
  The database image of every EDA operator, and of AWX operator 2.13.0 and later, always writes under
  `/var/lib/pgsql/data`. The field only moves the volume's mount, so the database lives in the container and is lost at
  its next restart. AWX operator 2.15.0 and EDA `main` no longer read the field.
link: https://github.com/ansible/awx-operator/issues/1790
kinds: [AWX, EDA]
path: [spec.postgres_data_path, spec.database.postgres_data_path]
onlyIfSet: true
when: >-
  (release.operator == 'awx'
    ? release.version in ['2.13.1', '2.14.0']
      || (release.version == '2.13.0' && value != '/var/lib/postgresql/data/pgdata')
    : release.version != 'main' && path == 'spec.database.postgres_data_path')
  && database.managed == true
  && spec.?postgres_image.orValue('sclorg').contains('sclorg')
  && !string(value).matches('^/var/lib/pgsql/(data/)?[^/]+$')
message: >-
  This image of PostgreSQL always writes under `/var/lib/pgsql/data`, and the field only moves the volume somewhere
  else. The database is lost when its pod restarts. Take a backup, and remove the field.
fail:
  - release: 2.14.0
    spec: {postgres_data_path: /var/lib/postgresql/data/pgdata}
  - kind: EDA
    spec: {automation_server_url: 'https://awx.example.com', database: {postgres_data_path: /srv/database/pgdata}}
pass:
  - release: 2.14.0
    spec: {postgres_data_path: /var/lib/pgsql/data/pgdata}
  - release: 2.12.2
    spec: {postgres_data_path: /srv/database/pgdata}
