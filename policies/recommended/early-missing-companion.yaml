id: early-missing-companion
severity: warning
summary: On an operator before 1.0.0, a field has no effect without another.
explanation: >-
  These releases are not rendered, so the usual pairs are listed here. A version is read only with its image, and a host only
  with an Ingress.
kinds: [AWX]
releases: {since: 0.15.0, before: 1.0.0}
path: [spec.image_version, spec.redis_image_version, spec.postgres_image_version, spec.postgres_image, spec.hostname, spec.ingress_tls_secret]
onlyIfSet: true
when: >-
  key == 'postgres_image' ? !has(spec.postgres_image_version)
  : key.endsWith('_version') ? !(key.split('_version')[0] in spec)
  : spec.?ingress_type.orValue('none') == 'none' && !(spec.?service_type.orValue('') in ['nodeport', 'NodePort', 'loadbalancer', 'LoadBalancer'])
message: >-
  {{ key }} has no effect without
  {{ key == 'postgres_image' ? 'postgres_image_version' : key.endsWith('_version') ? key.split('_version')[0] : 'ingress_type: ingress' }}.
  Set both, or neither.
fail:
  - spec: {image_version: 21.7.0}
  - spec: {hostname: awx.example.com}
pass:
  - spec: {image: quay.io/ansible/awx, image_version: 21.7.0, ingress_type: ingress, hostname: awx.example.com}
