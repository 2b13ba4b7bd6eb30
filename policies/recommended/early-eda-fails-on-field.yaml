id: early-eda-fails-on-field
severity: error
summary: An EDA operator before 1.0.0 cannot render this field.
explanation: >-
  These releases are not rendered, so their known faults are listed here. Nothing loads the certificate that
  `route_tls_secret` names, a component's `node_selector` and `tolerations` go through a filter that takes only text, and
  a setting's value is put between double quotes without escaping.
link: https://github.com/ansible/eda-server-operator/commit/454c69d9e6fcd68f764833b5dea7ab7a94b45160
kinds: [EDA]
releases: {since: 0.0.2, before: 1.0.0}
path:
  - spec.route_tls_secret
  - spec[*].node_selector
  - spec[*].tolerations
  - spec.extra_settings[*].value
onlyIfSet: true
when: >-
  key == 'route_tls_secret'
  ? spec.?ingress_type.orValue('') in ['route', 'Route']
    && spec.?route_tls_termination_mechanism.orValue('edge') in ['edge', 'Edge']
  : key == 'value'
  ? compareVersions(release.version, '0.0.6') >= 0 && type(value) == string && value.matches('(^|[^\\\\])"')
  : type(value) != string && size(value) > 0
message: >-
  Operator {{ release.version }} fails to render its templates with this {{ key }}, so the reconcile stops. Remove it, or
  use a later operator: 1.0.0 loads a Route's certificate, and `main` places pods. In a setting, use single quotes.
fail:
  - spec: {automation_server_url: 'https://awx.example.com', ingress_type: Route, route_tls_secret: eda-tls}
  - spec: {automation_server_url: 'https://awx.example.com', api: {node_selector: {pool: apps}}}
  - spec: {automation_server_url: 'https://awx.example.com', extra_settings: [{setting: EDA_ALLOWED_HOSTS, value: '["eda"]'}]}
pass:
  - release: 1.0.0
    spec: {automation_server_url: 'https://awx.example.com', ingress_type: Route, route_tls_secret: eda-tls}
  - spec: {automation_server_url: 'https://awx.example.com', extra_settings: [{setting: EDA_ALLOWED_HOSTS, value: "['eda']"}]}
