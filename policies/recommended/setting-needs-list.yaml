id: setting-needs-list
severity: warning
summary: A setting that AWX reads as a list is given one text.
explanation: >-
  Python accepts the text, and AWX then takes each of its characters for an entry, or refuses the setting.
kinds: [AWX]
path: spec.extra_settings[*]
onlyIfSet: true
when: >-
  type(value) == map
  && value.?setting.orValue('') in ['CSRF_TRUSTED_ORIGINS', 'REMOTE_HOST_HEADERS', 'PROXY_IP_ALLOWED_LIST', 'ALLOWED_HOSTS', 'AWX_ISOLATION_SHOW_PATHS']
  && type(value.?value.orValue(0)) == string && value.value.matches('^\\s*(\'[^\']+\'|"[^"]+")\\s*$')
message: '{{ value.setting }} takes a list, and this is one text. Put it between `[` and `]`.'
fail:
  - spec: {extra_settings: [{setting: REMOTE_HOST_HEADERS, value: "'HTTP_X_FORWARDED_FOR'"}]}
pass:
  - spec: {extra_settings: [{setting: REMOTE_HOST_HEADERS, value: "['HTTP_X_FORWARDED_FOR']"}]}
