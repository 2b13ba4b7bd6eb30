id: eda-setting-prefix
severity: warning
summary: An EDA setting lacks the `EDA_` prefix.
explanation: >-
  EDA's `extra_settings` become environment variables, and the server reads only those that start with `EDA_`. The
  operator does not add the prefix. Variables that other programs read, such as proxies, are not reported.
link: https://github.com/ansible/eda-server-operator/pull/183
kinds: [EDA]
releases: {since: 0.0.6}
path: spec.extra_settings[*].setting
onlyIfSet: true
when: >-
  cel.bind(name, string(value).upperAscii(),
    !['EDA_', 'DJANGO_', 'DYNACONF_', 'PYTHON', 'PG', 'SSL_CERT_', 'LC_', 'GIT_', 'OTEL_'].exists(start, name.startsWith(start))
    && !['_PROXY', '_CA_BUNDLE'].exists(end, name.endsWith(end))
    && !(name in ['TZ', 'LANG']))
message: EDA reads only settings that start with `EDA_`, and the operator does not add that, so {{ value }} has no effect.
fix:
  title: Add the prefix
  set: {.: 'EDA_{{ value.upperAscii() }}'}
fail:
  - spec: {automation_server_url: 'https://awx.example.com', extra_settings: [{setting: MAX_RUNNING_ACTIVATIONS, value: '30'}]}
pass:
  - spec: {automation_server_url: 'https://awx.example.com', extra_settings: [{setting: EDA_MAX_RUNNING_ACTIVATIONS, value: '30'}]}
