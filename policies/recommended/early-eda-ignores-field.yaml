id: early-eda-ignores-field
severity: warning
summary: An EDA operator before 0.0.6 does not apply this field.
explanation: >-
  These releases write all of `extra_settings` into one ConfigMap key, so that none becomes a variable, and they test
  the wrong name for the database's storage class.
link: https://github.com/ansible/eda-server-operator/pull/117
kinds: [EDA]
releases: {since: 0.0.2, before: 0.0.6}
path: [spec.extra_settings, spec.database.postgres_storage_class]
onlyIfSet: true
message: This operator release accepts the field but never applies it. Use operator 0.0.6 or later.
fail:
  - spec: {automation_server_url: 'https://awx.example.com', extra_settings: [{setting: EDA_APP_LOG_LEVEL, value: DEBUG}]}
pass:
  - release: 1.0.2
    spec: {automation_server_url: 'https://awx.example.com', extra_settings: [{setting: EDA_APP_LOG_LEVEL, value: DEBUG}]}
