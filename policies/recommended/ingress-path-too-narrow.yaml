id: ingress-path-too-narrow
severity: warning
summary: The Ingress matches only one URL of the application.
explanation: >-
  With the type `Exact`, or with a `*` in a `Prefix` path, where it is an ordinary character, the scripts and the API
  answer 404 and the page stays blank. `Prefix` with a plain path covers everything below it.
link: https://github.com/ansible/awx-operator/issues/455
kinds: [AWX, EDA]
path: [spec.ingress_path, spec.ingress_path_type]
onlyIfSet: true
when: >-
  spec.?ingress_type.orValue('') in ['ingress', 'Ingress']
  && (key == 'ingress_path_type'
    ? value == 'Exact'
    : value.contains('*') && 'ingress_path_type' in release.fields && spec.?ingress_path_type.orValue('Prefix') == 'Prefix')
message: >-
  With {{ value }} the Ingress does not match the application's scripts and API, so the page stays blank. Use the type
  `Prefix` and a path without `*`.
fail:
  - spec: {ingress_type: ingress, ingress_path_type: Exact}
  - spec: {ingress_type: ingress, ingress_path: /*}
pass:
  - spec: {ingress_type: ingress, ingress_path: /, ingress_path_type: Prefix}
